"""What bots, problems and the coach look up about games."""

from collections.abc import Iterable, Iterator
from typing import Literal

from wyps._engine.position import Position
from wyps._events.connection import Connection
from wyps._services.core.job_kinds import JobKind
from wyps._services.games.state import GAMES

Duty = Literal["challenge", "turn", "wait"]
# By game: what the player has to do there, and the ply.
Agenda = dict[str, tuple[Duty, int]]


def agendas(connection: Connection, players: Iterable[str]) -> dict[str, Agenda]:
    found: dict[str, Agenda] = {player: {} for player in players}
    rows = connection.execute(
        """
        SELECT stream, status, black, white, to_move, document->>'creator', document->>'ply'
        FROM games
        WHERE status IN ('invited', 'playing') AND (black = ANY(%(ids)s) OR white = ANY(%(ids)s))
        """,
        {"ids": list(found)},
    )
    for stream, status, black, white, to_move, creator, ply in rows:
        for player in found.keys() & {black, white}:
            duty: Duty = "turn" if player == to_move else "wait"
            if status == "invited" and player != creator:
                duty = "challenge"
            found[player][GAMES.id_of(stream)] = duty, int(ply)
    return found


def rated_positions(connection: Connection, size: int, stones: int) -> Iterator[Position]:
    """Among them, that of every running rated game with this many stones on the board."""
    rows = connection.execute(
        """
        SELECT stream FROM games
        WHERE status = 'playing' AND size = %s AND (document->>'rated')::boolean AND %s =
            (SELECT count(*) FROM json_object_keys(document#>'{position,black}'))
            + (SELECT count(*) FROM json_object_keys(document#>'{position,white}'))
        UNION
        -- Their rows are behind, or not there yet.
        SELECT stream FROM jobs WHERE kind = %s AND starts_with(stream, %s)
        """,
        (size, stones, JobKind.PROJECT.kind, GAMES.stream("")),
    )
    for (stream,) in rows.fetchall():
        game = GAMES.load(connection, GAMES.id_of(stream)).state
        if game.status == "playing" and game.terms.rated:
            yield game.position


def latest_finished(connection: Connection, variant: str, largest_size: int) -> list[str]:
    """Of the last few hundred, those of this kind that were played out."""
    rows = connection.execute(
        """
        SELECT stream FROM (
            SELECT * FROM games WHERE status = 'finished' ORDER BY created DESC LIMIT 300
        ) AS latest
        WHERE variant = %s AND size <= %s AND document->>'reason' = 'connection'
        """,
        (variant, largest_size),
    )
    return [GAMES.id_of(stream) for (stream,) in rows]


def positions_of(connection: Connection, id: str) -> list[Position]:
    """Before each move, and after the last."""
    by_ply = {then.state.ply: then.state.position for then in GAMES.history(connection, id)}
    return list(by_ply.values())
