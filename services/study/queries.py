"""Reading a game's review."""

from typing import Literal

import msgspec

from wyps._events.connection import Connection
from wyps._services.games import queries as games
from wyps._services.study.reviews import Findings, Ply, findings


class Review(Findings):
    status: Literal["none", "pending", "done"]


def review(connection: Connection, id: str) -> Review:
    game = games.current(connection, id)
    found = progress(connection, game.id)
    if found is None or not found[1]:
        return {"status": "pending" if found else "none", "chances": [], "moments": []}
    positions = games.positions_of(connection, game.id)
    return {"status": "done", **findings(positions, game.moves, found[0])}


def progress(connection: Connection, id: str) -> tuple[list[Ply], bool] | None:
    """The plies that have been valued, and whether that is all. None if nobody has asked."""
    row = connection.execute("SELECT plies, is_done FROM reviews WHERE game = %s", (id,)).fetchone()
    return (msgspec.convert(row[0], list[Ply]), row[1]) if row else None
