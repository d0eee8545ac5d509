"""Moves that end the game at once, found exactly, among all that there are."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wyps._engine.bots.scene import Scene, Spot, price_table
from wyps._engine.kernels.layout import NOBODY, Integers
from wyps._engine.kernels.outcomes import PLACED
from wyps._engine.notation import Move
from wyps._engine.position import Position

Flags = NDArray[np.bool_]

_PRICES = price_table(empty=2, own=0, theirs=6)


class Endings(NamedTuple):
    wins: list[Move]
    # Moves after which the game goes on, from that with the best lead.
    escapes: list[Move]


def ends_game(scene: Scene, spot: Spot, rows: Integers, prices: Integers) -> Flags:
    if scene.connection_wins == "at once":
        return np.asarray(prices[:, 0] == 0)
    fills_board = rows[:, PLACED] == np.count_nonzero(spot.owners == NOBODY)
    leaves_atari = (prices[:, 1] == 0) & (scene.connection_wins == "after a reply")
    return np.asarray(fills_board | leaves_atari)


def endings(position: Position, room: int, most: int) -> Endings:
    scene = Scene(position, "decent", None, room)
    choices = scene.choices(scene.start)
    prices = scene.prices(scene.start, choices, _PRICES)
    order = np.argsort(prices[:, 0] - prices[:, 1], kind="stable")
    ends = ends_game(scene, scene.start, choices.outcomes, prices)[order]
    wins, escapes = order[ends & (prices[order, 0] == 0)], order[~ends]
    return Endings(*([scene.move(choices, row) for row in rows[:most]] for rows in (wins, escapes)))
