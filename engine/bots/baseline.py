"""The fixed opponent for benchmarks. Do not improve it.

A position is worth the opponent's cheapest connection less the mover's own (an own stone costs 0,
an empty cell 2, the other's stone 6), plus 1 for each stone gained. It takes the best 24 moves by
that value, and tries each against every reply.
"""

import numpy as np
from numpy.typing import NDArray

from wyps._engine.bots.scene import Choices, Scene, Spot, price_table
from wyps._engine.kernels.layout import Integers
from wyps._engine.kernels.outcomes import GAINED
from wyps._engine.notation import Move
from wyps._engine.position import Position

CANDIDATES = 24

_PRICES = price_table(empty=2, own=0, theirs=6)
_WIN = 1000


def choose(position: Position, random: np.random.Generator) -> Move:
    scene = Scene(position, "whole", None)
    choices = scene.choices(scene.start)
    choices = choices.only(random.permutation(len(choices.outcomes)))
    values = _values(scene, scene.start, choices)
    best = choices.only(np.argsort(-values, kind="stable")[:CANDIDATES])
    moves = [scene.move(best, row) for row in range(len(best.outcomes))]
    if values.max() > _WIN / 2:
        return moves[0]
    results = []
    for gained, *successor in zip(_gained(best), *scene.successors(scene.start, best), strict=True):
        spot = scene.start.after(*successor)
        results.append(gained - _values(scene, spot, scene.choices(spot)).max(initial=-_WIN))
    return moves[int(np.argmax(results))]


def _gained(choices: Choices) -> Integers:
    return np.asarray(choices.outcomes[:, GAINED])


def _values(scene: Scene, spot: Spot, choices: Choices) -> NDArray[np.int64]:
    mine, theirs = scene.prices(spot, choices, _PRICES)[:, :2].T
    return np.asarray(theirs - mine + _gained(choices) + _WIN * (mine == 0))
