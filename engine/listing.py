"""Listing and counting a position's moves with the kernels."""

from collections.abc import Iterator

import numpy as np

from wyps._engine.arrays import layout_of, lines_of
from wyps._engine.kernels.layout import Bytes, geometry_of
from wyps._engine.kernels.spelling import spell
from wyps._engine.kernels.trie import Trie, alphabet_of, trie_for
from wyps._engine.kernels.walk import ANY_PATH, walk
from wyps._engine.notation import Move, exact_moves
from wyps._engine.state import State

BATCH_BYTES = 1 << 18

_COUNT_ONLY = np.empty(0, dtype=np.uint8)


def count(state: State, max_length: int | None) -> int:
    arguments = _walk_arguments(state, max_length)
    origins = geometry_of(state.board).cells
    return walk(*arguments, origins, _COUNT_ONLY)[2] if state.may_place else 0


def placements(state: State, max_length: int | None) -> Iterator[tuple[Bytes, int]]:
    """In batches, each with its number of moves, since nothing bounds those of a position."""
    arguments = _walk_arguments(state, max_length)
    origins, room = geometry_of(state.board).cells, BATCH_BYTES
    while len(origins) and state.may_place:
        out = np.empty(room, dtype=np.uint8)
        done, used, moves = walk(*arguments, origins, out)
        if not done:
            room *= 4
        elif used:
            yield out[:used], moves
        origins = origins[done:]


def notations(state: State, max_length: int | None) -> Iterator[list[str]]:
    for batch, _ in placements(state, max_length):
        yield spelled(state, batch)


def page(state: State, max_length: int | None, skipped: int, most: int) -> list[str]:
    found: list[str] = []
    for batch, moves in placements(state, max_length):
        if skipped < moves:
            found += spelled(state, batch)[skipped : skipped + most - len(found)]
        if len(found) == most:
            break
        skipped = max(0, skipped - moves)
    return found


def spelled(state: State, batch: Bytes) -> list[str]:
    alphabet = np.array([ord(letter) for letter in alphabet_of(state.lexicon)], dtype=np.uint32)
    owners, names = layout_of(state).owners, geometry_of(state.board).names
    text = spell(batch, owners, lines_of(state), alphabet, names)
    return text.tobytes().decode("utf-32").splitlines()


def move_of(state: State, placement: Bytes, turned: int) -> Move:
    """The move that lays this placement and turns this cell, if there is any choice."""
    moves = exact_moves(spelled(state, placement))
    if len(moves) == 1:
        return moves[0]
    return next(move for move in moves if move.turned == (state.board.names[turned],))


def _walk_arguments(
    state: State, max_length: int | None
) -> tuple[Trie, Bytes, Bytes, Bytes, Bytes, Bytes, Bytes, int, int]:
    trie, longest = trie_for(state.lexicon, max_length)
    geometry = geometry_of(state.board)
    board = (geometry.neighbours, lines_of(state), geometry.apart)
    return trie, *board, *layout_of(state), longest, ANY_PATH
