"""What moves come to. Moves that gain the same cells are one *outcome*, and are searched once."""

import numpy as np
from numpy.typing import NDArray

from wyps._engine.kernels.compiler import at, kernel, popcount, wide
from wyps._engine.kernels.layout import EVERY_CELL, MOVER, NOBODY, OPPONENT, Bytes, Integers

Floats = NDArray[np.float32]

# An outcome's columns. SPENT adds up how common the letters are that it takes off the rack.
START, TURNED, PLACED, SPENT, GAINED = range(5)
# The last columns of `describe`, which are about the rack.
RACK_FEATURES = 4

_KEYS = np.random.default_rng(0).integers(1, 1 << 62, size=256 * 64, dtype=np.int64)


@kernel
def merge(
    placements: Bytes,
    moves: int,
    owners: Bytes,
    lines: Bytes,
    commonness: Bytes,
    exact_letters: bool,
) -> Integers:
    """Of the moves with one outcome, that which leaves the opponent the rarest letters.

    With `exact_letters`, moves are one only if they also put the same letter on each cell.
    """
    mask = 15
    while mask < 2 * moves:
        mask = 2 * mask + 1
    slots = np.full(mask + 1, -1, np.int32)
    keys, outcomes = np.empty(moves, np.int64), np.empty((moves, 5), np.int64)
    theirs = np.empty(256, np.int64)
    count = start = 0
    while start < len(placements):
        end = start + 1 + 2 * wide(placements[at(start)])
        placed_key = placed = spent = choices = 0
        for step in range(start + 1, end, 2):
            cell = placements[at(step)]
            is_new = wide(owners[cell] == NOBODY)
            letter = wide(placements[at(step + 1)])
            placed_key ^= _KEYS[at(cell + (256 * letter if exact_letters else 0))] * is_new
            placed += is_new
            spent += commonness[at(letter)] * is_new
            theirs[at(choices)] = cell
            choices += owners[cell] == OPPONENT
        gained, steps = placed + min(choices, 1), (end - start) // 2 - 1
        if choices > 1 and lines[placements[at(start + 1)], placements[at(end - 2)]] == steps:
            for choice in range(choices):
                placed_key ^= _KEYS[at(theirs[at(choice)])]
            gained, choices, unchosen = placed + choices, 0, EVERY_CELL
        else:
            unchosen = -1
        for choice in range(max(choices, 1)):
            turned = theirs[at(choice)] if choices else unchosen
            key = placed_key ^ _KEYS[at(turned)] if choices else placed_key
            slot = key & mask
            while slots[at(slot)] >= 0 and keys[at(slots[at(slot)])] != key:
                slot = (slot + 1) & mask
            row = wide(slots[at(slot)])
            if row < 0:
                row = slots[at(slot)] = count
                keys[at(row)] = key
                count += 1
            elif outcomes[at(row), SPENT] >= spent:
                continue
            outcomes[at(row), START], outcomes[at(row), TURNED] = start, turned
            outcomes[at(row), PLACED], outcomes[at(row), SPENT] = placed, spent
            outcomes[at(row), GAINED] = gained
        start = end
    return outcomes[:count]


@kernel
def successors(
    placements: Bytes, outcomes: Integers, letters: Bytes, owners: Bytes, rack: Bytes
) -> tuple[Bytes, Bytes, Integers]:
    """For each outcome: the letters and the owners, as the next player sees them, and a mask of
    the places on the rack that were used."""
    count, cells = len(outcomes), len(owners)
    new_letters, new_owners = np.empty((count, cells), np.uint8), np.empty((count, cells), np.uint8)
    used = np.zeros(count, np.int64)
    for row in range(count):
        for cell in range(cells):
            new_letters[row, cell] = letters[cell]
            new_owners[row, cell] = (
                NOBODY if owners[cell] == NOBODY else MOVER + OPPONENT - owners[cell]
            )
        start, turned = outcomes[row, START], outcomes[row, TURNED]
        for step in range(start + 1, start + 1 + 2 * wide(placements[start]), 2):
            cell, letter = placements[step], placements[step + 1]
            if owners[cell] == NOBODY:
                place = 0
                while rack[place] != letter or used[row] >> place & 1:
                    place += 1
                used[row] |= 1 << place
            if owners[cell] == NOBODY or turned in (wide(cell), EVERY_CELL):
                new_letters[row, cell], new_owners[row, cell] = letter, OPPONENT
    return new_letters, new_owners, used


@kernel
def describe(
    owners: Bytes, used: Integers, queue: Bytes, rack: int, centrality: Floats, qualities: Floats
) -> Floats:
    """For each successor: its stones, and the next rack of this size that `queue` gives.

    `qualities` has each letter's commonness and whether it is a vowel; its last row is for a stone
    that is still in the bag.
    """
    features = np.zeros((len(used), 9), np.float32)
    for row in range(len(used)):
        mine = theirs = 0
        my_centre = their_centre = np.float32(0)
        for cell in range(owners.shape[1]):
            is_mine, is_theirs = owners[row, cell] == OPPONENT, owners[row, cell] == MOVER
            mine, theirs = mine + is_mine, theirs + is_theirs
            my_centre += centrality[cell] * np.float32(is_mine)
            their_centre += centrality[cell] * np.float32(is_theirs)
        features[row, 0], features[row, 1] = mine, theirs
        features[row, 2], features[row, 3] = my_centre, their_centre
        features[row, 4] = owners.shape[1] - mine - theirs
        rarest, seen, known, place = np.float32(9), 0, 0, 0
        for _ in range(rack):
            while place < len(queue) and used[row] >> place & 1:
                place += 1
            letter = wide(queue[place]) if place < len(queue) else len(qualities) - 1
            if place < len(queue):
                seen, known = seen | 1 << letter, known + 1
            place += 1
            features[row, 5] += qualities[letter, 0]
            features[row, 6] += qualities[letter, 1]
            rarest = min(rarest, qualities[letter, 0])
        features[row, 7], features[row, 8] = rarest, known - popcount(seen)
    return features
