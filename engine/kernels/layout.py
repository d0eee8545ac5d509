"""The flat arrays that the kernels read."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wyps._engine.board import Board, cells_in
from wyps._engine.kernels.trie import alphabet_of
from wyps._engine.lexicons.lexicon import Lexicon

Bytes = NDArray[np.uint8]
Integers = NDArray[np.int64]

NOBODY, MOVER, OPPONENT = 0, 1, 2
NO_CELL = NO_LETTER = 255
# In place of the cell that a word turns: it turns every stone on its path.
EVERY_CELL = 254


class Geometry(NamedTuple):
    cells: Bytes
    neighbours: Bytes  # Eight places for each cell, padded with NO_CELL.
    sweeps: Bytes  # For each side: all cells, in the order of their distance from it.
    centrality: NDArray[np.float32]  # From 0 in a corner to nearly 1 in the middle.
    apart: Bytes  # The steps between any two cells.
    names: Bytes  # Three bytes for each cell, padded with zero.


class Layout(NamedTuple):
    letters: Bytes
    owners: Bytes
    rack: Bytes


@cache
def geometry_of(board: Board) -> Geometry:
    neighbours = np.full((len(board.names), 8), NO_CELL, dtype=np.uint8)
    for cell, mask in enumerate(board.neighbours):
        neighbours[cell, : mask.bit_count()] = list(cells_in(mask))
    from_sides = np.array([board.from_sides(cell) for cell in range(len(board.names))]).T.copy()
    return Geometry(
        np.arange(len(board.names), dtype=np.uint8),
        neighbours,
        np.argsort(from_sides, axis=1, kind="stable").astype(np.uint8),
        (1.5 - 1.5 * from_sides.max(axis=0) / (board.size - 1)).astype(np.float32),
        np.abs(from_sides[:, :, None] - from_sides[:, None, :]).max(axis=0).astype(np.uint8),
        np.array([list(name.encode().ljust(3, b"\0")) for name in board.names], dtype=np.uint8),
    )


@cache
def straight_lines(board: Board, turn_all: bool) -> Bytes:
    """For two cells: the steps of the straight word between them that turns every stone, or 0."""
    rows, columns = np.tril_indices(board.size)
    axes = np.array([rows, columns, rows - columns])
    in_line = (axes[:, :, None] == axes[:, None, :]).any(axis=0)
    return np.ascontiguousarray(geometry_of(board).apart * (in_line & turn_all), dtype=np.uint8)


@cache
def _numbering(lexicon: Lexicon) -> dict[int, int]:
    numbers = {ord(letter): number for number, letter in enumerate(alphabet_of(lexicon))}
    return numbers | {ord("."): NO_LETTER}


def numbered(lexicon: Lexicon, letters: str) -> Bytes:
    return np.frombuffer(bytearray(letters.translate(_numbering(lexicon)), "latin-1"), np.uint8)
