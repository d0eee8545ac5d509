"""A lexicon as a trie in one array, built once and mapped into every process that needs it.

A node is two integers: a mask of the letters that may follow, and its first child's index
times two, plus one if a word ends here. A node's children stand together, in letter order.
"""

import os
import tempfile
from contextlib import suppress
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from wyps._engine.kernels import cache
from wyps._engine.lexicons.lexicon import Lexicon

Trie = NDArray[np.int64]


def alphabet_of(lexicon: Lexicon) -> str:
    """A letter's place in this string is its number in the kernels."""
    return "".join(dict.fromkeys(lexicon.stones))


def trie_for(lexicon: Lexicon, max_length: int | None) -> tuple[Trie, int]:
    """A trie to walk, and the length at which to stop."""
    if max_length is not None and max_length < 1:
        raise ValueError(f"the longest word must have at least one letter, not {max_length}")
    longest = lexicon.listed_length(max_length)
    return _trie_of(lexicon, max(longest, lexicon.listed_length(None))), longest


@lru_cache(maxsize=16)
def _trie_of(lexicon: Lexicon, length: int) -> Trie:
    """A trie of all words up to this length, and perhaps longer ones."""
    path = cache.folder() / f"trie-{lexicon.digest[:32]}-{length}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(path, mmap_mode="r"))
    trie = _build(np.asarray(lexicon.vocabulary(length), dtype=np.str_), alphabet_of(lexicon))
    # A full disk costs only the next process some time.
    with suppress(OSError), tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        np.save(f"{scratch}/trie.npy", trie)
        os.replace(f"{scratch}/trie.npy", path)  # noqa: PTH105
    # As a mapped one is, so that the kernels are compiled for one type only.
    trie.setflags(write=False)
    return trie


def _build(words: NDArray[np.str_], alphabet: str) -> Trie:
    """Level by level. The words are sorted, so those that share a prefix stand together."""
    code_points = words.view(np.uint32).reshape(len(words), words.itemsize // 4)
    numbers = np.full(ord(alphabet[-1]) + 1, -1, dtype=np.int64)
    numbers[[ord(letter) for letter in alphabet]] = np.arange(len(alphabet))
    lengths = np.char.str_len(words)
    levels = [np.zeros((1, 2), dtype=np.int64)]
    rows = np.arange(len(words))
    parents = np.zeros(len(words), dtype=np.int64)
    built = 1
    while len(rows):
        depth = len(levels)
        letters = numbers[code_points[rows, depth - 1]]
        begins_node = np.diff(parents * 64 + letters, prepend=-1) != 0
        nodes = np.cumsum(begins_node) - 1
        above, level = levels[-1], np.zeros((nodes[-1] + 1, 2), dtype=np.int64)
        owners, first_children = np.unique(parents[begins_node], return_index=True)
        above[owners, 0] = np.bitwise_or.reduceat(1 << letters[begins_node], first_children)
        above[owners, 1] |= (built + first_children) << 1
        ends = lengths[rows] == depth
        level[nodes[ends], 1] = 1
        levels.append(level)
        built += len(level)
        rows, parents = rows[~ends], nodes[~ends]
    return np.concatenate(levels)
