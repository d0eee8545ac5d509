"""Choosing the move that leaves the mover nearest to a connection, and the opponent furthest."""

from collections.abc import Callable, Iterator
from random import Random

import numpy as np

from engine.bots.levels import LEVELS, Level
from engine.errors import IllegalMove
from engine.game import Game
from engine.kernels import distance, listing
from engine.kernels.layout import Bytes, geometry_of, layout_of
from engine.notation import Move
from engine.position import Position
from engine.variants import VARIANTS

_OUTCOMES_BETWEEN_LOOKS_AT_THE_CLOCK = 128
_CELL_KEYS = np.random.default_rng(0).integers(1 << 62, size=256, dtype=np.int64)


def choose(
    position: Position,
    level: Level,
    random: Random,
    out_of_time: Callable[[], bool] = lambda: False,
) -> Move:
    best: tuple[float, Bytes, int] | None = None
    for candidate in _candidates(position, level, np.random.default_rng(random.getrandbits(64))):
        if best is None or candidate[0] > best[0]:
            best = candidate
        if out_of_time():
            break
    if best is None:
        raise IllegalMove(
            f"the game is over: {position.winner} has won"
            if position.winner
            else "there is no move: the rack is empty"
        )
    _, placement, cell = best
    turned = (position._board.names[cell],) if cell >= 0 else ()
    moves = Move._from_exact(listing.spelled(position, placement))
    return next(move for move in moves if move.turned == turned)


def warm_up() -> None:
    """Compile the kernels and build the tries, so that no game waits for them."""
    for variant in VARIANTS.values():
        game = Game.new(variant.name, variant.sizes[0], seed=0)
        game.play(choose(game.position, LEVELS["champion"], Random(0)))


def _candidates(
    position: Position, level: Level, random: np.random.Generator
) -> Iterator[tuple[float, Bytes, int]]:
    """The best of each handful of outcomes: its value, its placement and the cell that it turns."""
    owners = layout_of(position).owners
    geometry = geometry_of(position._board)
    for batch in listing.placements(position, level.longest_word):
        rows = random.permutation(distance.outcomes(batch, owners, _CELL_KEYS))
        rows = rows[np.sort(np.unique(rows[:, 2], return_index=True)[1])]
        for first in range(0, len(rows), _OUTCOMES_BETWEEN_LOOKS_AT_THE_CLOCK):
            handful = rows[first : first + _OUTCOMES_BETWEEN_LOOKS_AT_THE_CLOCK]
            values = distance.values(batch, handful, owners, geometry.neighbours, geometry.sides)
            values += random.normal(0, level.misjudgement, len(values))
            at, turned, _ = map(int, handful[values.argmax()])
            yield float(values.max()), batch[at : at + 1 + 2 * int(batch[at])], turned
