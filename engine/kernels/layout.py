"""A position as the flat arrays that the kernels read."""

from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wyps._engine.board import Board, cells_in, opponent
from wyps._engine.kernels.trie import alphabet_of
from wyps._engine.lexicons.lexicon import Lexicon

if TYPE_CHECKING:
    from wyps._engine.position import Position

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
    rows, columns = np.tril_indices(board.size)
    from_sides = np.array([columns, rows - columns, board.size - 1 - rows])
    return Geometry(
        np.arange(len(board.names), dtype=np.uint8),
        neighbours,
        np.argsort(from_sides, axis=1, kind="stable").astype(np.uint8),
        (1.5 - 1.5 * from_sides.max(axis=0) / (board.size - 1)).astype(np.float32),
        np.abs(from_sides[:, :, None] - from_sides[:, None, :]).max(axis=0).astype(np.uint8),
        np.array([list(name.encode().ljust(3, b"\0")) for name in board.names], dtype=np.uint8),
    )


def lines_of(position: "Position") -> Bytes:
    """For two cells: the steps of the straight word between them that turns every stone, or 0."""
    return _lines(position._board, position._variant.straight_words_turn_all)


@cache
def _lines(board: Board, turn_all: bool) -> Bytes:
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


def layout_of(position: "Position") -> Layout:
    letters = numbered(position._lexicon, position._letters)
    theirs = position._mask(opponent(position.to_move)).to_bytes(len(letters) // 8 + 1, "little")
    is_theirs = np.unpackbits(
        np.frombuffer(theirs, dtype=np.uint8), count=len(letters), bitorder="little"
    )
    return Layout(
        letters, is_theirs + (letters != NO_LETTER), numbered(position._lexicon, position.rack)
    )
