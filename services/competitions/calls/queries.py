"""Reading the calls to a competition's directors."""

from typing import TypedDict

from wyps._events.connection import Connection
from wyps._services.competitions.leagues.state import LEAGUES
from wyps._services.competitions.tournaments.state import TOURNAMENTS
from wyps._services.players import queries as players
from wyps._services.players import sanctions

_BY_AN_ABUSER = sanctions.hides_sql("director_calls.player", "director_calls.created")


class Call(TypedDict):
    id: int
    tournament: str
    game: str
    player: str
    message: str | None
    created_at: int


def open_calls(connection: Connection, tournament: str, reader: str) -> list[Call]:
    """Oldest first. A director sees all, and a player their own. Both arguments are ids."""
    directors = TOURNAMENTS.load(connection, tournament).state.directors
    return _open_in(connection, [tournament], reader, sees_all=reader in directors)


def open_calls_in_league(connection: Connection, id: str, reader: str) -> list[Call]:
    """The same, from all its divisions."""
    league = LEAGUES.load(connection, id).state
    divisions = [division.tournament for season in league.seasons for division in season.divisions]
    return _open_in(connection, divisions, reader, sees_all=reader in league.directors)


def _open_in(
    connection: Connection, tournaments: list[str], reader: str, *, sees_all: bool
) -> list[Call]:
    rows = connection.execute(
        f"SELECT id, game, player, CASE WHEN NOT {_BY_AN_ABUSER} THEN message END, created,"
        " tournament FROM director_calls"
        " WHERE tournament = ANY(%s) AND closed IS NULL AND (%s OR player = %s) ORDER BY id",
        (tournaments, sees_all, reader),
    ).fetchall()
    names = players.names_of(connection, (row[2] for row in rows))
    return [
        Call(
            id=id,
            tournament=tournament,
            game=game,
            player=names[player],
            message=message,
            created_at=created,
        )
        for id, game, player, message, created, tournament in rows
    ]
