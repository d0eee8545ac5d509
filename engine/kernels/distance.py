"""How far each player is from joining the three sides, and what a move does to that."""

import numpy as np
from numpy.typing import NDArray

from engine.kernels.compiler import kernel, wide
from engine.kernels.layout import MOVER, NO_CELL, NOBODY, OPPONENT, Bytes, Integers

WIN = 1000.0

_EMPTY_COST = 2
_THEIR_STONE_COST = 6
_STONE_VALUE = 1.0
_FAR = 1 << 20


@kernel
def cheapest_connection(
    owners: Bytes, player: int, neighbours: Bytes, sides: Bytes, scratch: Integers
) -> int:
    """The least cost of three routes that meet in one cell. The player's own stones are free.

    `scratch` has five rows of 256.
    """
    cells = len(owners)
    costs, distances, totals, queue, queued = (
        scratch[0],
        scratch[1],
        scratch[2],
        scratch[3],
        scratch[4],
    )
    for cell in range(cells):
        owner = owners[cell]
        cost = 0 if owner == player else _EMPTY_COST if owner == NOBODY else _THEIR_STONE_COST
        costs[cell] = cost
        # Each of the three routes pays for the cell where they meet.
        totals[cell] = -2 * cost
        queued[cell] = 0
    for side in range(3):
        distances[:cells] = _FAR
        head = tail = 0
        for cell in sides[side]:
            distances[cell] = costs[cell]
            queue[tail], queued[cell] = cell, 1
            tail += 1
        while head != tail:
            cell = queue[head]
            head = (head + 1) & 255
            queued[cell] = 0
            for link in range(6):
                neighbour = neighbours[cell, link]
                if neighbour == NO_CELL:
                    break
                distance = distances[cell] + costs[neighbour]
                if distance < distances[neighbour]:
                    distances[neighbour] = distance
                    if not queued[neighbour]:
                        queue[tail], queued[neighbour] = neighbour, 1
                        tail = (tail + 1) & 255
        for cell in range(cells):
            totals[cell] += distances[cell]
    return int(totals[:cells].min())


@kernel
def outcomes(placements: Bytes, owners: Bytes, keys: Integers) -> Integers:
    """A row for each move: its placement's offset, the cell it turns or -1, and a key.

    Moves that gain the same cells have the same key.
    """
    rows = np.empty((len(placements) // 2, 3), np.int64)
    count = 0
    at = 0
    while at < len(placements):
        end = at + 1 + 2 * wide(placements[at])
        key = 0
        for step in range(at + 1, end, 2):
            if owners[placements[step]] == NOBODY:
                key ^= keys[placements[step]]
        before = count
        for step in range(at + 1, end, 2):
            cell = placements[step]
            if owners[cell] == OPPONENT:
                rows[count, 0], rows[count, 1], rows[count, 2] = at, cell, key ^ keys[cell]
                count += 1
        if count == before:
            rows[count, 0], rows[count, 1], rows[count, 2] = at, -1, key
            count += 1
        at = end
    return rows[:count]


@kernel
def values(
    placements: Bytes, rows: Integers, owners: Bytes, neighbours: Bytes, sides: Bytes
) -> NDArray[np.float64]:
    """For each outcome: the opponent's distance less the mover's, plus a little for each stone."""
    scratch = np.empty((5, 256), np.int64)
    after = owners.copy()
    result = np.empty(len(rows), np.float64)
    for row in range(len(rows)):
        at, turned = rows[row, 0], rows[row, 1]
        after[:] = owners
        gained = 0
        for step in range(at + 1, at + 1 + 2 * wide(placements[at]), 2):
            cell = placements[step]
            if owners[cell] == NOBODY or cell == turned:
                after[cell] = MOVER
                gained += 1
        mine = cheapest_connection(after, wide(MOVER), neighbours, sides, scratch)
        theirs = cheapest_connection(after, wide(OPPONENT), neighbours, sides, scratch)
        result[row] = theirs - mine + _STONE_VALUE * gained + (WIN if mine == 0 else 0.0)
    return result
