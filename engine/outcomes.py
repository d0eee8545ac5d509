"""A position's moves with one for each set of cells gained, as arrays for a bot's own search."""

from functools import cache, cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from wyps._engine import listing
from wyps._engine.arrays import layout_of, lines_of
from wyps._engine.kernels import distance
from wyps._engine.kernels.layout import (
    EVERY_CELL,
    NOBODY,
    OPPONENT,
    Bytes,
    Integers,
    geometry_of,
    numbered,
)
from wyps._engine.kernels.outcomes import START, TURNED, merge
from wyps._engine.lexicons.lexicon import Lexicon
from wyps._engine.notation import Move, exact_moves
from wyps._engine.state import State

# The kernel counts no further than 80, and a route has up to 16 cells.
_MOST_COST = 5


class Outcomes:
    """Get it from `Position.outcome_arrays`.

    Row `i` of each array is about `moves[i]`, and the columns of `gained` are `Position.cells`.
    """

    def __init__(self, state: State, max_length: int | None, action: Move | None) -> None:
        self._state, self._action = state, action
        self._letters, self._owners, _ = layout_of(state)
        self._placements, self._rows = self._listed(max_length)

    def __len__(self) -> int:
        return len(self._rows) + bool(self._action)

    @cached_property
    def moves(self) -> list[Move]:
        """Written down on first use. For a few of them `move` is quicker."""
        placements, _ = _gathered(self._placements, self._rows)
        texts = iter(listing.spelled(self._state, placements))
        # A placement is spelled once for each stone that it could turn.
        rows, cells = self._steps
        could_turn = (self._owners[cells] == OPPONENT) & (self._rows[rows, TURNED] != EVERY_CELL)
        choices = np.bincount(rows[could_turn], minlength=len(self._rows))
        names, chosen = self._state.board.names, []
        for count, turned in zip(choices.tolist(), self._rows[:, TURNED].tolist(), strict=True):
            if count < 2:
                chosen.append(next(texts))
            else:
                chosen += [text for text in islice(texts, count) if f"{names[turned]}*" in text]
        moves = exact_moves(chosen)
        return [*moves, self._action] if self._action else moves

    def move(self, row: int) -> Move:
        """`moves[row]`, without writing the others down."""
        row = range(len(self))[row]
        if self._action and row == len(self._rows):
            return self._action
        placement, _ = _gathered(self._placements, self._rows[row : row + 1])
        return listing.move_of(self._state, placement, int(self._rows[row, TURNED]))

    @cached_property
    def gained(self) -> NDArray[np.bool_]:
        """For each move and cell, whether the move fills that cell or turns its stone."""
        rows, cells = self._steps
        owners, turned = self._owners[cells], self._rows[rows, TURNED]
        is_turned = (owners == OPPONENT) & ((turned == cells) | (turned == EVERY_CELL))
        gained = np.zeros((len(self), len(self._owners)), dtype=np.bool_)
        gained[rows, cells] = (owners == NOBODY) | is_turned
        gained.setflags(write=False)
        return gained

    def distances(self, *, empty: int = 1, theirs: int = 3) -> NDArray[np.int64]:
        """After each move, the mover's cheapest connection and then the opponent's.

        An own stone costs 0, an empty cell `empty` and the other's stone `theirs`: each 1 to 5.
        """
        for name, cost in (("empty", empty), ("theirs", theirs)):
            if cost not in range(1, _MOST_COST + 1):
                raise ValueError(f"{name} must be a whole number from 1 to {_MOST_COST}")
        costs = np.zeros((3, 256), dtype=np.uint8)
        costs[distance.EMPTY_CELL], costs[distance.THEIR_STONE] = empty, theirs
        placements, rows = self._placements, self._rows
        if self._action:
            # A placement with no steps leaves the board as it is.
            idle = np.zeros((1, rows.shape[1]), dtype=np.int64)
            idle[0, START] = len(placements)
            placements, rows = np.append(placements, np.uint8(0)), np.concatenate((rows, idle))
        geometry = geometry_of(self._state.board)
        board = (self._letters, self._owners, costs, 0, geometry.neighbours, geometry.sweeps)
        return distance.connection_prices(placements, rows, *board)[:, :2]

    @cached_property
    def _steps(self) -> tuple[Integers, Bytes]:
        """For each step of each move's path: the move's row, and the cell."""
        starts = self._rows[:, START]
        lengths = self._placements[starts].astype(np.int64)
        rows = np.repeat(np.arange(len(starts)), lengths)
        return rows, self._placements[starts[rows] + 1 + 2 * _counting(lengths)]

    def _listed(self, max_length: int | None) -> tuple[Bytes, Integers]:
        """Each batch is thinned as it comes, since there can be millions of moves."""
        board = (self._owners, lines_of(self._state), _commonness(self._state.lexicon), False)
        batches = listing.placements(self._state, max_length)
        kept, most_moves = [np.empty(0, dtype=np.uint8)], 0
        for batch, moves in batches:
            placements, lengths = _gathered(batch, merge(batch, moves, *board))
            kept.append(placements)
            # No placement stands for more moves than it has steps.
            most_moves += int(lengths.sum())
        placements = np.concatenate(kept)
        return placements, merge(placements, most_moves, *board)


def _gathered(placements: Bytes, rows: Integers) -> tuple[Bytes, Integers]:
    """The placements of these rows, end to end, and their lengths."""
    lengths = placements[rows[:, START]].astype(np.int64)
    sizes = 1 + 2 * lengths
    return placements[np.repeat(rows[:, START], sizes) + _counting(sizes)], lengths


def _counting(lengths: Integers) -> Integers:
    """For [2, 3] it gives [0, 1, 0, 1, 2]."""
    starts: Integers = np.repeat(lengths.cumsum() - lengths, lengths)
    return np.arange(len(starts)) - starts


@cache
def _commonness(lexicon: Lexicon) -> Bytes:
    return np.bincount(numbered(lexicon, lexicon.stones), minlength=256).clip(0, 255).astype("u1")
