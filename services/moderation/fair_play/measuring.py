"""A bot worker's share of a report: move after move, and then it lets other work in."""

import time
from collections.abc import Iterator

from wyps._engine.fair_play.measuring import measure
from wyps._engine.notation import Move
from wyps._events.connection import Connection
from wyps._services.core.backend import Transaction
from wyps._services.games import past
from wyps._services.moderation.fair_play import measures
from wyps._services.moderation.fair_play.measures import MeasuredMove

_SECONDS_AT_A_TIME = 0.1


def measure_moves(transaction: Transaction, player: str) -> None:
    connection, until = transaction.begin(), time.monotonic() + _SECONDS_AT_A_TIME
    for game, moves in measures.waiting(connection, player).items():
        for move in _measured(connection, player, game, moves[-1].ply if moves else 0):
            moves.append(move)
            if time.monotonic() > until:
                measures.keep(connection, player, game, moves, is_done=False)
                measures.call_worker(transaction, player)
                return
        measures.keep(connection, player, game, moves, is_done=True)


def _measured(connection: Connection, player: str, game: str, after: int) -> Iterator[MeasuredMove]:
    """Their moves after that ply, but for those that place nothing."""
    steps = past.steps_of(connection, game)
    positions = {step.after.ply: step.after.position for step in steps}
    colour = steps[-1].after.colour_of(player)
    for made in past.moves_of(steps)[after:]:
        if made["colour"] == colour and (move := Move(made["move"])).path:
            ply = made["ply"]
            yield MeasuredMove(ply, measure(positions[ply - 1], move, made["spent"] / 1000))
