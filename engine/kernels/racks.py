"""What a rack can spell: alone, and through a stone of each letter.

This is all that the network knows of letters, so it serves any lexicon.
"""

from math import log2

from wyps._engine.kernels.compiler import at, inner, lean, lowest_bit, popcount, wide
from wyps._engine.kernels.records import MOST_HELD, Record, layout
from wyps._engine.kernels.trie import Trie
from wyps._engine.lexicons.lexicon import MOST_LETTERS

# A report's rows, by letter: the most stones that a word through it places; the number of such
# words; and of those that place one or two. The numbers are logarithms, 8 to a doubling.
MOST_PLACED, WORDS, SHORT_WORDS = range(3)
# A report's column for the words that pass through no stone.
ALONE = MOST_LETTERS

_KEPT = 256
_MOST_PREFIXES = 1 << 14

SPELLER = layout(
    keys=("i8", 2 * _KEPT),
    # By a mask of the rack's used places: the letters left. By letter: its places.
    offered=("i8", 1 << MOST_HELD),
    places=("i8", MOST_LETTERS),
    counts=("i4", (3, ALONE + 1)),
    prefixes=("i4", (_MOST_PREFIXES, 2)),
    reports=("u1", (2 * _KEPT, 3, ALONE + 1)),
)


@inner
def scrambled(number: int) -> int:
    mixed = (number + 1) * 0x2545F4914F6CDD1D
    return (mixed ^ mixed >> 29) * 0x1E3779B97F4A7C15


@inner
def rack_key(node: Record, which: int) -> int:
    key = 1
    for place in range(node.held[which]):
        key += scrambled(wide(node.stones[which, place]))
    return key


@inner
def lay_out_rack(tables: Record, node: Record, which: int) -> None:
    """Fill `offered` and `places`."""
    for letter in range(MOST_LETTERS):
        tables.places[letter] = 0
    every = (1 << wide(node.held[which])) - 1
    tables.offered[every] = 0
    for place in range(node.held[which]):
        tables.places[node.stones[which, place]] |= 1 << place
    for used in range(every - 1, -1, -1):
        place = lowest_bit(~used)
        letter = wide(node.stones[which, place])
        tables.offered[used] = tables.offered[used | 1 << place] | 1 << letter


@lean
def report_on(rules: Record, trie: Trie, speller: Record, node: Record, which: int) -> int:
    """The row of `reports` for one of a node's two racks, valid until the next for `which`."""
    key = rack_key(node, which)
    row = which * _KEPT + (key >> 32 & _KEPT - 1)
    if speller.keys[row] == key:
        return row
    speller.keys[row] = key
    lay_out_rack(speller, node, which)
    counts, prefixes = speller.counts, speller.prefixes
    for letter in range(ALONE + 1):
        counts[MOST_PLACED, letter] = counts[WORDS, letter] = counts[SHORT_WORDS, letter] = 0
    # A prefix is a node of the trie; and the places used, with the letter passed through.
    prefixes[0, 0], prefixes[0, 1] = 0, ALONE << 8
    done, found = 0, 1
    while done < found and found < _MOST_PREFIXES - 2 * MOST_LETTERS:
        prefix, state = at(prefixes[at(done), 0]), wide(prefixes[at(done), 1])
        done += 1
        follows, link, used, through = trie[prefix, 0], trie[prefix, 1], state & 255, state >> 8
        placed = popcount(used)
        if link & 1 and placed:
            counts[MOST_PLACED, at(through)] = placed
            counts[WORDS, at(through)] += 1
            counts[SHORT_WORDS, at(through)] += placed <= 2
        if placed + (through != ALONE) >= rules.longest:
            continue
        options = follows & speller.offered[at(used)]
        while options:
            letter = lowest_bit(options)
            options &= options - 1
            free = speller.places[at(letter)] & ~used
            prefixes[at(found), 0] = (link >> 1) + popcount(follows & (1 << letter) - 1)
            prefixes[at(found), 1] = state | free & -free
            found += 1
        options, child = follows if through == ALONE else 0, link >> 1
        while options:
            prefixes[at(found), 0], prefixes[at(found), 1] = child, used | lowest_bit(options) << 8
            options &= options - 1
            child += 1
            found += 1
    report = speller.reports[row]
    for letter in range(ALONE + 1):
        report[MOST_PLACED, letter] = counts[MOST_PLACED, letter]
        for kind in range(WORDS, SHORT_WORDS + 1):
            count = counts[kind, letter]
            report[kind, letter] = 8 * log2(1.0 + count) if count else 0
    return row
