"""Finding the moves whose cells the network likes best, without listing the others.

The walk is over paths, and not over words. A path reads as a *pattern* of letters and gaps, such
as `_A__`, and what the rack can spell in each pattern is worked out once, when it is first met.
A path is dropped when the best that may lie ahead would not put it on the list.
"""

import numpy as np
from numpy.typing import NDArray

from wyps._engine.kernels.compiler import at, inner, lowest_bit, popcount, wide
from wyps._engine.kernels.layout import EVERY_CELL, NO_CELL, NOBODY, OPPONENT
from wyps._engine.kernels.network import FILL, TURN, Weights
from wyps._engine.kernels.racks import lay_out_rack, rack_key, scrambled
from wyps._engine.kernels.records import (
    LONGEST_MOVE,
    MOST_HELD,
    MOVE_BYTES,
    OFF_BOARD,
    ROWS,
    TURNS,
    Record,
    layout,
)
from wyps._engine.kernels.trie import Trie
from wyps._engine.kernels.vectors import load, store
from wyps._engine.lexicons.lexicon import MOST_LETTERS

MOST_LISTED = 512
# What one unit of a letter's exposure counts for.
EXPOSURE_UNIT = 1 / 16
UNLISTED = -1e9

# Besides its letter, a cell may read as these.
_GAP, _BARRED = MOST_LETTERS, MOST_LETTERS + 1
_DEAD, _START, _UNBUILT = 0, 1, -1
_MOST_PATTERNS, _MOST_PREFIXES = 1 << 13, 1 << 17
_WORDS_COMPARED = 6
_SLOTS = 4096
_DEPTHS = LONGEST_MOVE + 1

FINDER = layout(
    moves=("u1", (MOST_LISTED, MOVE_BYTES)),
    move=("u1", MOVE_BYTES),
    scores=("f4", MOST_LISTED),
    keys=("i8", MOST_LISTED),
    # The list's rows as a heap, the worst first; and by a hash of the cells gained.
    heap=("i2", MOST_LISTED),
    slots=("i2", _SLOTS),
    # By cell.
    symbols=("u1", ROWS),
    worth=("f4", ROWS),
    entering=("f4", ROWS),
    # A row for each number of stones left, and then one for turning.
    hope=("f4", (MOST_HELD + 2, ROWS)),
    # By depth: the path, the neighbours yet to try, and what the path has come to.
    path=("u1", _DEPTHS),
    untried=("i8", _DEPTHS),
    pattern=("i8", _DEPTHS),
    left=("i8", _DEPTHS),
    filled=("f4", _DEPTHS),
    turned=("f4", _DEPTHS),
    # The rack that the patterns are for.
    rack="i8",
    offered=("i8", 1 << MOST_HELD),
    places=("i8", MOST_LETTERS),
    patterns="i8",
    # By pattern: its first prefix, its first whole word, and the pattern after each symbol.
    first=("i4", _MOST_PATTERNS + 1),
    word=("i4", _MOST_PATTERNS),
    after=("i2", (_MOST_PATTERNS, _BARRED + 1)),
    # By prefix: the columns below.
    prefixes=("i4", (_MOST_PREFIXES, 5)),
)
_NODE, _USED, _LETTER, _SHORTER, _NEXT_WORD = range(5)


@inner
def _close_pattern(finder: Record, end: int, follows: int, has_gap: bool) -> int:
    pattern = wide(finder.patterns)
    finder.patterns += 1
    finder.first[pattern + 1] = end
    after = finder.after[pattern]
    for letter in range(MOST_LETTERS):
        after[letter] = -(follows >> letter & 1)
    after[_GAP], after[_BARRED] = _UNBUILT if has_gap else _DEAD, _DEAD
    return pattern


@inner
def _extend(trie: Trie, finder: Record, pattern: int, symbol: int) -> int:
    """Build the pattern that has one more symbol. Once the tables are full, it is dead."""
    prefixes, end = finder.prefixes, wide(finder.first[finder.patterns])
    first, last = wide(finder.first[pattern]), wide(finder.first[pattern + 1])
    if finder.patterns == _MOST_PATTERNS or end + MOST_HELD * (last - first) > _MOST_PREFIXES:
        return _DEAD
    word = any_follows = any_gap = 0
    is_single = pattern == _START and symbol == _GAP
    for shorter in range(first, last):
        node, used = prefixes[at(shorter), _NODE], wide(prefixes[at(shorter), _USED])
        if node < 0:
            continue
        follows, children = trie[at(node), 0], trie[at(node), 1] >> 1
        options = finder.offered[at(used)] if symbol == _GAP else 1 << symbol
        options &= -1 if is_single else follows
        while options:
            letter = lowest_bit(options)
            options &= options - 1
            free = finder.places[at(letter)] & ~used if symbol == _GAP else 0
            now_used, child, is_word = used | free & -free, -1, is_single
            # A single stone need not begin any word.
            if follows >> letter & 1:
                child = children + popcount(follows & (1 << letter) - 1)
                any_follows |= trie[at(child), 0]
                any_gap |= trie[at(child), 0] & finder.offered[at(now_used)]
                is_word |= trie[at(child), 1] & 1 == 1 and now_used != 0
            row = prefixes[at(end)]
            row[_NODE], row[_USED], row[_LETTER] = child, now_used, letter
            row[_SHORTER], row[_NEXT_WORD] = shorter, word
            word = end if is_word else word
            end += 1
    finder.word[finder.patterns] = word
    finder.after[pattern, symbol] = finder.patterns
    return _close_pattern(finder, end, any_follows, any_gap != 0)


@inner
def _look_ahead(rules: Record, finder: Record, node: Record, optimism: float) -> None:
    """For each cell: what a path may yet gain from there with so many stones, and by turning.

    Each step counts for less, since no word may take it.
    """
    cells, entering, stones = rules.cells, finder.entering, wide(node.held[0])
    entering[OFF_BOARD] = 0
    for left in range(1, stones + 2):
        is_turn, hope = left > stones, finder.hope[left]
        for cell in range(cells):
            if is_turn:
                entering[cell] = finder.worth[cell] if node.owners[cell] == OPPONENT else 0
            else:
                further = finder.worth[cell] + finder.hope[left - 1, cell]
                entering[cell] = further if node.owners[cell] == NOBODY else 0
        for index in range(-cells, cells):
            cell, best = at(index if index >= 0 else ~index), np.float32(0)
            for link in range(6):
                near = entering[rules.ring[cell, link]]
                best = near if near > best else best
            hope[cell] = best = np.float32(optimism) * best
            if is_turn or node.owners[cell] != NOBODY:
                entering[cell] = best if best > entering[cell] else entering[cell]


@inner
def _list(finder: Record, wanted: int, key: int, score: float) -> None:
    """Put `move` on the list, in place of the worst, or of a worse one for the same cells."""
    heap, scores, slot = finder.heap, finder.scores, at(key >> 32 & _SLOTS - 1)
    row = wide(finder.slots[slot])
    is_new = finder.keys[at(row)] != key
    row = wide(heap[0]) if is_new else row
    if score <= scores[at(row)]:
        return
    finder.slots[slot], finder.keys[at(row)], scores[at(row)] = row, key, score
    store(finder.moves, row, load(finder.move, 0))
    place = 0
    while heap[0] == row or place:
        child = 2 * place + 1
        if child + 1 < wanted and scores[at(heap[at(child + 1)])] < scores[at(heap[at(child)])]:
            child += 1
        if child >= wanted or scores[at(heap[at(child)])] >= score:
            return
        heap[at(place)], heap[at(child)] = heap[at(child)], row
        place = child


@inner
def _offer(
    rules: Record,
    finder: Record,
    node: Record,
    gains: Weights,
    exposure: NDArray[np.int8],
    length: int,
    wanted: int,
) -> None:
    """List the path with the word whose letters suit its cells best, for each stone to turn."""
    prefixes, path, move = finder.prefixes, finder.path, finder.move
    word = chosen = wide(finder.word[finder.pattern[length]])
    best = UNLISTED
    for _ in range(_WORDS_COMPARED):
        fit, prefix = 0.0, word
        for step in range(length - 1, -1, -1):
            cell, letter = path[at(step)], at(prefixes[at(prefix), _LETTER])
            if node.owners[cell] == NOBODY:
                fit += gains[cell, 1] * exposure[letter, 0] + gains[cell, 2] * exposure[letter, 1]
            prefix = wide(prefixes[at(prefix), _SHORTER])
        if fit > best:
            best, chosen = fit, word
        word = wide(prefixes[at(word), _NEXT_WORD])
        if not word:
            break
    score, key, theirs = finder.filled[length] + EXPOSURE_UNIT * best, 1, 0
    turns_all = rules.lines[path[0], path[at(length - 1)]] == length - 1
    move[0], move[TURNS] = length, EVERY_CELL if turns_all else NO_CELL
    for step in range(length - 1, -1, -1):
        cell = path[at(step)]
        move[at(1 + 2 * step)], move[at(2 + 2 * step)] = cell, prefixes[at(chosen), _LETTER]
        chosen = wide(prefixes[at(chosen), _SHORTER])
        if node.owners[cell] == NOBODY:
            key += scrambled(wide(cell))
        elif node.owners[cell] == OPPONENT and turns_all:
            key, score = key + scrambled(wide(cell)), score + finder.worth[cell]
        elif node.owners[cell] == OPPONENT:
            theirs |= 1 << step
    while True:
        turned_key, turned_score = key, score
        if theirs:
            move[TURNS] = cell = path[at(lowest_bit(theirs))]
            turned_key, turned_score = key + scrambled(wide(cell)), score + finder.worth[cell]
        _list(finder, wanted, turned_key, turned_score)
        theirs &= theirs - 1
        if not theirs:
            return


@inner
def shortlist(
    rules: Record,
    trie: Trie,
    finder: Record,
    node: Record,
    gains: Weights,
    exposure: NDArray[np.int8],
    wanted: int,
    optimism: float,
    most_steps: int,
) -> None:
    """Fill the first `wanted` rows of `moves` and `scores`, in no order. Some may be `UNLISTED`."""
    rack = rack_key(node, wide(0))
    is_crowded = finder.patterns > _MOST_PATTERNS // 2
    if finder.rack != rack or is_crowded or finder.first[finder.patterns] > _MOST_PREFIXES // 2:
        finder.rack, finder.patterns = rack, _START
        lay_out_rack(finder, node, wide(0))
        _close_pattern(finder, wide(1), trie[0, 0], node.held[0] > 0)
    symbols, worth, path = finder.symbols, finder.worth, finder.path
    symbols[OFF_BOARD] = _BARRED
    for cell in range(rules.cells):
        owner = node.owners[cell]
        symbols[cell] = _GAP if owner == NOBODY else node.letters[cell]
        worth[cell] = gains[cell, FILL if owner == NOBODY else TURN]
    for row in range(wanted):
        finder.heap[row], finder.scores[row] = row, UNLISTED
    for row in range(MOST_LISTED):
        finder.keys[row] = 0
    _look_ahead(rules, finder, node, optimism)
    promise, stones = finder.entering, wide(node.held[0])
    turn_hope = finder.hope[stones + 1]
    for cell in range(rules.cells):
        is_gap = node.owners[cell] == NOBODY and stones > 0
        promise[cell] = worth[cell] * is_gap + finder.hope[stones - is_gap, cell]
        promise[cell] += turn_hope[cell]
    finder.pattern[0], finder.left[0], finder.filled[0], finder.turned[0] = _START, stones, 0, 0
    bar, depth, steps, has_found = np.float32(UNLISTED), 0, 0, False
    while steps < most_steps or not has_found:
        if depth == 0:
            cell = 0
            for origin in range(rules.cells):
                cell = origin if promise[origin] > promise[at(cell)] else cell
            if promise[cell] == UNLISTED:
                return
            promise[cell] = UNLISTED
        else:
            untried, last = finder.untried[at(depth)], path[at(depth - 1)]
            if not untried:
                symbols[last] = _GAP if node.owners[last] == NOBODY else node.letters[last]
                depth -= 1
                continue
            finder.untried[at(depth)] = untried & untried - 1
            cell = wide(rules.ring[last, at(lowest_bit(untried))])
        steps += 1
        here, symbol = at(cell), wide(symbols[at(cell)])
        left, filled = finder.left[at(depth)], finder.filled[at(depth)]
        turned, path[at(depth)] = finder.turned[at(depth)], cell
        if symbol == _GAP:
            left, filled = left - 1, filled + worth[here]
        elif node.owners[here] == OPPONENT:
            if depth and rules.lines[path[0], here] == depth:
                turned += worth[here]
            elif worth[here] > turned:
                turned = worth[here]
        pattern = wide(finder.after[at(finder.pattern[at(depth)]), at(symbol)])
        if pattern == _DEAD:
            continue
        turning = turn_hope[here] if turn_hope[here] > turned else turned
        if filled + finder.hope[at(left), here] + turning <= bar:
            continue
        if pattern == _UNBUILT:
            pattern = _extend(trie, finder, finder.pattern[at(depth)], symbol)
        depth += 1
        finder.pattern[at(depth)], finder.left[at(depth)] = pattern, left
        finder.filled[at(depth)], finder.turned[at(depth)] = filled, turned
        if finder.word[at(pattern)] and filled + turned > bar:
            _offer(rules, finder, node, gains, exposure, depth, wanted)
            bar, has_found = finder.scores[at(finder.heap[0])], True
        symbols[here], untried = _BARRED, 0
        for link in range(6):
            untried |= (finder.after[at(pattern), symbols[rules.ring[here, link]]] != _DEAD) << link
        finder.untried[at(depth)] = untried if depth < rules.longest else 0
