"""Asking for a game's review, and reading what the values of its plies say."""

from dataclasses import dataclass

import msgspec

from wyps._engine.bots.chances import FORCED, SLOPES, chance
from wyps._engine.position import Position, state_of
from wyps._events.connection import Connection
from wyps._services.core.backend import Transaction
from wyps._services.core.job_kinds import WHEN_IDLE, JobKind
from wyps._services.core.projection import Document
from wyps._services.core.refusals import StateConflict
from wyps._services.games import commands as games
from wyps._services.games import lookups

# A move is a turning point if it cost its player this much of a win.
_TURNING_POINT = 0.2
_MOST_TURNING_POINTS = 5


@dataclass(frozen=True)
class Ply:
    """The engine's move in a position, and its value to the mover."""

    best: str
    value: float


def request(transaction: Transaction, id: str) -> None:
    game = games.current(transaction, id)
    if not game.is_over:
        raise StateConflict("a game can be reviewed once it is over")
    if not game.ply:
        raise StateConflict("no move was made in this game")
    added = transaction.connection.execute(
        "INSERT INTO reviews VALUES (%s, '[]', false) ON CONFLICT DO NOTHING", (game.id,)
    )
    if added.rowcount:
        transaction.enqueue(JobKind.REVIEW_GAME, game.id, priority=WHEN_IDLE - 1)


def progress(connection: Connection, id: str) -> tuple[list[Ply], bool] | None:
    row = connection.execute("SELECT plies, is_done FROM reviews WHERE game = %s", (id,)).fetchone()
    return (msgspec.convert(row[0], list[Ply]), row[1]) if row else None


def read(transaction: Transaction, id: str) -> Document:
    game = games.current(transaction, id)
    found = progress(transaction.connection, game.id)
    if found is None or not found[1]:
        return {"status": "pending" if found else "none", "chances": [], "moments": []}
    positions = lookups.positions_of(transaction.connection, game.id)
    return {"status": "done", **findings(positions, game.moves, found[0])}


def findings(positions: list[Position], moves: tuple[str, ...], plies: list[Ply]) -> Document:
    """`plies` has one entry for each position in which nobody has won."""
    slope = SLOPES[state_of(positions[0]).variant.connection_wins]
    values = [ply.value for ply in plies]
    if winner := positions[-1].winner:
        values.append(1.0 if winner == positions[-1].to_move else -1.0)
    missed, turning = [], []
    for ply, move in enumerate(moves):
        before, after, best = values[ply], -values[ply + 1], plies[ply].best
        if positions[ply].play(move) == positions[ply].play(best) or positions[ply + 1].winner == (
            positions[ply].to_move
        ):
            continue
        lost = round(max(0, chance(before, slope) - chance(after, slope)), 3)
        moment = {"ply": ply, "colour": positions[ply].to_move, "move": move, "better": best}
        if before >= 1 or before > FORCED > after:
            missed.append(moment | {"kind": "missed-win", "lost": lost})
        elif lost >= _TURNING_POINT:
            turning.append((lost, ply, moment | {"kind": "turning-point", "lost": lost}))
    worst = [moment for *_, moment in sorted(turning, reverse=True)[:_MOST_TURNING_POINTS]]
    return {
        "chances": [
            round(chance(value if position.to_move == "black" else -value, slope), 3)
            for position, value in zip(positions, values, strict=True)
        ],
        "moments": sorted(missed + worst, key=lambda moment: moment["ply"]),
    }
