"""Which of a position's words a simulated player notices."""

from functools import cache

import numpy as np
from numba import njit

from wyps._engine.fair_play.rarity import rarity_of
from wyps._engine.kernels.layout import NOBODY, numbered
from wyps._engine.kernels.trie import trie_for
from wyps._engine.lexicons.words import ENGLISH


@njit
def _child(trie, node, letter):
    earlier, count = trie[node, 0] & ((1 << letter) - 1), 0
    while earlier:
        earlier, count = earlier & (earlier - 1), count + 1
    return (trie[node, 1] >> 1) + count


@njit
def _ends(trie, letters, lengths):
    nodes, at = np.zeros(len(lengths), np.int64), 0
    for word, length in enumerate(lengths):
        for letter in letters[at : at + length]:
            nodes[word] = _child(trie, nodes[word], np.int64(letter))
        at += length
    return nodes


@cache
def graded_trie():
    """The English trie, and the rarity of the word that ends at each node."""
    trie, words = trie_for(ENGLISH, None)[0], ENGLISH.words
    nodes = _ends(trie, numbered(ENGLISH, "".join(words)), np.array(list(map(len, words))))
    rarities = np.zeros(len(trie), np.int8)
    rarities[nodes] = [rarity_of(ENGLISH, word) for word in words]
    return trie, rarities


@njit
def _luck(word, salt):
    """From 0 to 1, and always the same for a word and a salt."""
    mixed = np.uint64(word + 1) * np.uint64(0x9E3779B97F4A7C15) ^ np.uint64(salt)
    mixed = (mixed ^ mixed >> np.uint64(31)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(29)) * np.uint64(0x94D049BB133111EB)
    return (mixed >> np.uint64(11)) / 2.0**53


@njit
def noticed(placements, owners, trie, rarities, knows, sees, through, person, turn):
    """The placements that are seen, from the most ordinary word to the rarest.

    `knows` and `sees` are chances, by rarity and length. Each letter from the board after the
    first multiplies the second by `through`. Whoever sees a word sees all the ways to lay it that
    are no harder, so luck is drawn for a word and not for a placement.
    """
    out, used = np.empty((4, len(placements)), np.uint8), np.zeros(4, np.int64)
    start = moves = 0
    while start < len(placements):
        length = np.int64(placements[start])
        end, word, borrowed = start + 1 + 2 * length, 0, 0
        for step in range(start + 1, end, 2):
            borrowed += owners[placements[step]] != NOBODY
            word = _child(trie, word, np.int64(placements[step + 1])) if length > 1 else 0
        rarity = rarities[word]
        chance = sees[rarity, length] * through ** max(0, borrowed - 1)
        if length == 1 or (
            _luck(word, turn) < chance and _luck(word, person) < knows[rarity, length]
        ):
            for place in range(start, end):
                out[rarity, used[rarity] + place - start] = placements[place]
            used[rarity] += end - start
            moves += max(1, borrowed)
        start = end
    parts = out[0, : used[0]], out[1, : used[1]], out[2, : used[2]], out[3, : used[3]]
    return np.concatenate(parts), moves


@njit
def one_of_the_longest(placements, luck):
    """A single placement. Outcomes will not do, since each keeps only one of its words."""
    start = best = best_size = 0
    while start < len(placements):
        size = placements[start] + _luck(start, luck)
        if size > best_size:
            best, best_size = start, size
        start += 1 + 2 * np.int64(placements[start])
    return placements[best : best + 1 + 2 * np.int64(placements[best])]
