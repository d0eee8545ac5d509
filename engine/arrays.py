"""A position's state as the arrays that the kernels read."""

import numpy as np

from wyps._engine.board import opponent
from wyps._engine.kernels.layout import NO_LETTER, Bytes, Layout, numbered, straight_lines
from wyps._engine.state import State


def lines_of(state: State) -> Bytes:
    return straight_lines(state.board, state.variant.straight_words_turn_all)


def layout_of(state: State) -> Layout:
    letters = numbered(state.lexicon, state.letters)
    theirs = state.mask(opponent(state.to_move)).to_bytes(len(letters) // 8 + 1, "little")
    is_theirs = np.unpackbits(
        np.frombuffer(theirs, dtype=np.uint8), count=len(letters), bitorder="little"
    )
    return Layout(letters, is_theirs + (letters != NO_LETTER), numbered(state.lexicon, state.rack))
