"""Measuring a move against the others in its position.

The judge is the lower levels' network, which never changes. The champion's would outdate the
calibration with every fit.
"""

import numpy as np

from wyps._engine.arrays import lines_of
from wyps._engine.bots.chances import chance, frozen_slope
from wyps._engine.bots.frozen.evaluation import options, shipped_network
from wyps._engine.bots.scene import Choices, Scene
from wyps._engine.fair_play.measure import RANKED, Measure
from wyps._engine.fair_play.rarity import rarity_of
from wyps._engine.kernels import outcomes
from wyps._engine.kernels.layout import numbered
from wyps._engine.kernels.outcomes import GAINED, TURNED, Floats
from wyps._engine.notation import Move
from wyps._engine.position import Position, state_of

_LONGEST_PLAIN_WORD = 5
_PLAIN_MOVES_VALUED = 16
# One move valued in two batches can differ by rounding.
_SAME_VALUE = 1e-4


def measure(position: Position, move: Move, seconds: float = 0.0) -> Measure:
    """For a legal move in exact notation that places a stone."""
    scene = Scene(position, "whole", None)
    choices = scene.choices(scene.start)
    values = _values(scene, choices, RANKED)
    played = _as_choice(position, scene, move)
    value = float(_values(scene, played, 1)[0])

    state = state_of(position)
    longest = min(_LONGEST_PLAIN_WORD, state.lexicon.listed_length(None))
    plain = Scene(position, "everyday", longest)
    best_plain = float(_values(plain, plain.choices(plain.start), _PLAIN_MOVES_VALUED)[0])

    slope, gained = frozen_slope(position.variant), int(played.outcomes[0, GAINED])
    return Measure(
        length=len(move.word),
        rarity=rarity_of(state.lexicon, move.word),
        borrowed=sum(position.letter_at(cell) is not None for cell in move.path),
        gained=gained,
        most_gained=max(gained, int(choices.outcomes[:, GAINED].max())),
        choices=len(choices.outcomes),
        rank=1 + int(np.count_nonzero(values > value + _SAME_VALUE)),
        loss=round(max(0.0, chance(float(values[0]), slope) - chance(value, slope)), 3),
        edge=round(chance(value, slope) - chance(best_plain, slope), 3),
        seconds=round(seconds, 1),
    )


def _values(scene: Scene, choices: Choices, most: int) -> Floats:
    """Best first."""
    network = shipped_network(scene.connection_wins)
    return options(scene, scene.start, choices, network, most).values


def _as_choice(position: Position, scene: Scene, move: Move) -> Choices:
    state = state_of(position)
    placement = np.empty(1 + 2 * len(move.word), dtype=np.uint8)
    placement[0] = len(move.word)
    placement[1::2] = [state.board.numbers[cell] for cell in move.path]
    placement[2::2] = numbered(state.lexicon, move.word)
    board = scene.start.owners, lines_of(state), scene.stones.commonness
    rows = outcomes.merge(placement, len(move.word), *board, False)
    if len(rows) > 1:
        rows = rows[rows[:, TURNED] == state.board.numbers[move.turned[0]]]
    return Choices(placement, rows)
