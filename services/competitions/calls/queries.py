"""Reading the calls to a tournament's directors."""

from typing import TypedDict

from wyps._events.connection import Connection
from wyps._services.competitions.tournaments.state import TOURNAMENTS
from wyps._services.players import queries as players


class Call(TypedDict):
    id: int
    game: str
    player: str
    message: str | None
    created_at: int


def open_calls(connection: Connection, tournament: str, reader: str) -> list[Call]:
    """Oldest first. A director sees all, and a player their own. Both arguments are ids."""
    directors = TOURNAMENTS.load(connection, tournament).state.directors
    rows = connection.execute(
        "SELECT id, game, player, message, created FROM director_calls"
        " WHERE tournament = %s AND closed IS NULL AND (%s OR player = %s) ORDER BY id",
        (tournament, reader in directors, reader),
    ).fetchall()
    names = players.names_of(connection, (row[2] for row in rows))
    return [
        Call(id=id, game=game, player=names[player], message=message, created_at=created)
        for id, game, player, message, created in rows
    ]
