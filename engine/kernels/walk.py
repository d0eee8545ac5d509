"""The kernel that finds every word that can be laid: depth first, over the board and a trie.

It writes *placements*: a length, then a cell and a letter for each step. One placement is one
move for each stone that it could turn, unless it is straight and turns them all.
"""

import numpy as np

from wyps._engine.kernels.compiler import at, kernel, lowest_bit, popcount, wide
from wyps._engine.kernels.layout import NO_CELL, NO_LETTER, OPPONENT, Bytes
from wyps._engine.kernels.trie import Trie

# A `slack` that rules no path out.
ANY_PATH = 255


@kernel
def walk(
    trie: Trie,
    neighbours: Bytes,
    lines: Bytes,
    apart: Bytes,
    letters: Bytes,
    owners: Bytes,
    rack: Bytes,
    longest: int,
    slack: int,
    origins: Bytes,
    out: Bytes,
) -> tuple[int, int, int]:
    """Walk from each of the origins in turn, until one whose placements no longer fit in `out`.

    Returns how many origins are done, the bytes written and the moves that they stand for.
    With an empty `out` it only counts, and always reaches the end. A small `slack` leaves out
    the paths that curl: the stone placed after k others must be k - slack steps from the first.
    """
    cells = len(letters)
    room = len(out)
    held = np.zeros(64, np.int64)
    rack_mask = 0
    for letter in rack:
        held[letter] += 1
        rack_mask |= 1 << wide(letter)

    # What each cell can give a word: its stone's letter, anything (-1), or nothing while in use.
    offers = np.zeros(256, np.int64)
    for cell in range(cells):
        offers[cell] = -1 if letters[cell] == NO_LETTER else 1 << wide(letters[cell])
    start = np.full(8, NO_CELL, np.uint8)
    links = np.concatenate((neighbours.ravel(), start))
    start_link = cells * 8

    stack = np.empty((cells + 2, 8), np.int64)
    used = 0
    moves = 0
    for done in range(len(origins)):
        origin = wide(origins[done])
        links[start_link] = origin
        used_before, moves_before = used, moves
        depth = placed = theirs = 0
        link = start_link
        follows, children = trie[0, 0], trie[0, 1] >> 1
        cell = offer = options = 0
        while True:
            if options == 0:
                # Find the next neighbour that can continue the word.
                cell = wide(links[at(link)])
                while cell != NO_CELL:
                    link += 1
                    offer = offers[at(cell)]
                    options = follows & (rack_mask if offer == -1 else offer)
                    if options != 0:
                        if placed <= slack or offer != -1:
                            break
                        if apart[at(origin), at(cell)] + slack >= placed:
                            break
                        options = 0
                    cell = wide(links[at(link)])
            if options == 0:
                if depth == 0:
                    break
                depth -= 1
                frame = at(depth)
                cell, letter = stack[frame, 0], stack[frame, 1]
                offer, options, link = stack[frame, 2], stack[frame, 3], stack[frame, 4]
                follows, children, theirs = stack[frame, 5], stack[frame, 6], stack[frame, 7]
                offers[at(cell)] = offer
                if offer == -1:
                    held[at(letter)] += 1
                    rack_mask |= 1 << letter
                    placed -= 1
                continue

            letter = lowest_bit(options)
            options &= options - 1
            node = at(children + popcount(follows & ((1 << letter) - 1)))
            next_follows, next_link = trie[node, 0], trie[node, 1]
            from_rack = offer == -1
            next_theirs = theirs + (owners[at(cell)] == OPPONENT)
            frame = at(depth)
            stack[frame, 0], stack[frame, 1] = cell, letter

            if next_link & 1 and (from_rack or placed > 0):
                is_one_move = next_theirs < 2 or lines[at(origin), at(cell)] == depth
                moves += 1 if is_one_move else next_theirs
                if room:
                    end = used + 2 * depth + 3
                    if end > room:
                        return done, used_before, moves_before
                    out[at(used)] = depth + 1
                    for step in range(depth + 1):
                        out[at(used + 1 + 2 * step)] = stack[at(step), 0]
                        out[at(used + 2 + 2 * step)] = stack[at(step), 1]
                    used = end

            if next_follows != 0 and depth + 1 < longest:
                stack[frame, 2], stack[frame, 3], stack[frame, 4] = offer, options, link
                stack[frame, 5], stack[frame, 6], stack[frame, 7] = follows, children, theirs
                offers[at(cell)] = 0
                if from_rack:
                    held[at(letter)] -= 1
                    if held[at(letter)] == 0:
                        rack_mask &= ~(1 << letter)
                    placed += 1
                depth += 1
                follows, children, theirs = next_follows, next_link >> 1, next_theirs
                link = cell * 8
                options = 0

        singles = rack_mask if letters[origin] == NO_LETTER else 0
        moves += popcount(singles)
        while room and singles != 0:
            if used + 3 > room:
                return done, used_before, moves_before
            out[used], out[used + 1], out[used + 2] = 1, origin, lowest_bit(singles)
            used += 3
            singles &= singles - 1
    return len(origins), used, moves
