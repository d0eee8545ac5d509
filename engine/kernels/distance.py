"""How far each player is from joining the three sides, after each of many moves at once.

The shortest routes of a whole batch of moves are relaxed side by side, a byte for each, in loops
that the compiler turns into vector instructions.
"""

import numpy as np

from wyps._engine.kernels.compiler import at, kernel, wide
from wyps._engine.kernels.layout import EVERY_CELL, MOVER, NOBODY, OPPONENT, Bytes, Integers

# Rows of a table of prices, which gives a cell's price by the letter on it.
EMPTY_CELL, OWN_STONE, THEIR_STONE = 0, 1, 2

_BATCH = 128
_LANES = 2 * _BATCH
# Three distances must add up within a byte.
_FAR = 80
_NEARLY = 2

_byte = np.uint8


@kernel
def connection_prices(
    placements: Bytes,
    outcomes: Integers,
    letters: Bytes,
    owners: Bytes,
    prices: Bytes,
    fragility: int,
    neighbours: Bytes,
    sweeps: Bytes,
) -> Integers:
    """For each outcome, in pairs of the mover's and the opponent's: the cheapest connection; in how
    many cells three routes can meet for nearly as little; and the cheapest that joins two sides.

    A cell that a route can enter from one neighbour only costs up to `fragility` more.
    """
    cells = len(owners)
    result = np.empty((len(outcomes), 6), np.int64)
    costs = np.empty(cells * _LANES, np.uint8)
    totals, farthest = np.empty(cells * _LANES, np.uint8), np.empty(cells * _LANES, np.uint8)
    distances = np.empty((cells + 1) * _LANES, np.uint8)
    cheapest, breadth = np.empty(_LANES, np.uint8), np.empty(_LANES, np.uint8)
    two_sides = np.empty(_LANES, np.uint8)
    for first in range(0, len(outcomes), _BATCH):
        batch = outcomes[first : first + _BATCH]
        _fill_costs(costs, placements, batch, letters, owners, prices)
        for index in range(len(totals)):
            # Each of the three routes pays for the cell where they meet. The byte wraps round.
            totals[index], farthest[index] = _byte(-2 * wide(costs[index])), 0
        for side in range(3):
            _spread(distances, costs, _byte(fragility), neighbours, sweeps[side])
            for index in range(len(totals)):
                totals[index] += distances[index]
                farthest[index] = max(farthest[index], distances[index])
        cheapest[:], breadth[:], two_sides[:] = 255, 0, 255
        for cell in range(cells):
            row = totals[cell * _LANES :]
            for lane in range(_LANES):
                cheapest[lane] = min(cheapest[lane], row[lane])
        for cell in range(cells):
            row, far = totals[cell * _LANES :], farthest[cell * _LANES :]
            cost = costs[cell * _LANES :]
            for lane in range(_LANES):
                breadth[lane] += _byte(_byte(row[lane] - cheapest[lane]) <= _NEARLY)
            for lane in range(_LANES):
                two_sides[lane] = min(two_sides[lane], _byte(row[lane] - far[lane] + cost[lane]))
        for lane in range(len(batch)):
            for player in range(2):
                result[first + lane, player] = cheapest[lane + player * _BATCH]
                result[first + lane, 2 + player] = breadth[lane + player * _BATCH]
                result[first + lane, 4 + player] = two_sides[lane + player * _BATCH]
    return result


@kernel
def _fill_costs(
    costs: Bytes, placements: Bytes, batch: Integers, letters: Bytes, owners: Bytes, prices: Bytes
) -> None:
    """A cell's row holds its price to the mover after each outcome, then to the opponent."""
    for cell in range(len(owners)):
        owner = owners[cell]
        mine = prices[owner, letters[cell]]
        theirs = prices[NOBODY if owner == NOBODY else MOVER + OPPONENT - owner, letters[cell]]
        row = cell * _LANES
        for lane in range(_BATCH):
            costs[at(row + lane)] = mine
        for lane in range(_BATCH):
            costs[at(row + _BATCH + lane)] = theirs
    for lane in range(len(batch)):
        start, turned = batch[lane, 0], batch[lane, 1]
        for step in range(start + 1, start + 1 + 2 * wide(placements[start]), 2):
            cell, letter = wide(placements[at(step)]), placements[at(step + 1)]
            if owners[at(cell)] == NOBODY or turned in (cell, EVERY_CELL):
                costs[at(cell * _LANES + lane)] = prices[OWN_STONE, letter]
                costs[at(cell * _LANES + _BATCH + lane)] = prices[THEIR_STONE, letter]


@kernel
def _spread(
    distances: Bytes, costs: Bytes, fragility: np.uint8, neighbours: Bytes, sweep: Bytes
) -> None:
    """Distances from one side. `sweep` has the cells from that side inwards; the row after the
    last cell's stands for a neighbour that is off the board."""
    cells = len(sweep)
    size = wide((np.sqrt(8 * cells + 1) - 1) / 2 + 0.5)
    distances[:] = _FAR
    for index in range(size):
        row = wide(sweep[index]) * _LANES
        for lane in range(_LANES):
            distances[at(row + lane)] = costs[at(row + lane)]
    fresh = np.empty(_LANES, np.uint8)
    # Only a cell whose neighbour has changed needs another look.
    stale = np.ones(cells + 1, np.bool_)
    inwards, again = True, True
    while again:
        again = False
        for index in range(size, cells):
            cell = wide(sweep[index if inwards else cells + size - 1 - index])
            if not stale[cell]:
                continue
            stale[cell] = False
            row, near = cell * _LANES, neighbours[cell]
            a, b = min(near[0], cells) * _LANES, min(near[1], cells) * _LANES
            c, d = min(near[2], cells) * _LANES, min(near[3], cells) * _LANES
            e, f = min(near[4], cells) * _LANES, min(near[5], cells) * _LANES
            if fragility:
                for lane in range(_LANES):
                    u, v = distances[at(a + lane)], distances[at(b + lane)]
                    least, second = min(u, v), max(u, v)
                    u, v = distances[at(c + lane)], distances[at(d + lane)]
                    second = min(second, max(u, v), max(least, min(u, v)))
                    least = min(least, u, v)
                    u, v = distances[at(e + lane)], distances[at(f + lane)]
                    second = min(second, max(u, v), max(least, min(u, v)))
                    fresh[lane] = min(second, _byte(min(least, u, v) + fragility))
            else:
                for lane in range(_LANES):
                    fresh[lane] = min(
                        min(distances[at(a + lane)], distances[at(b + lane)]),
                        min(distances[at(c + lane)], distances[at(d + lane)]),
                        min(distances[at(e + lane)], distances[at(f + lane)]),
                    )
            changed = _byte(0)
            for lane in range(_LANES):
                old = distances[at(row + lane)]
                fresh[lane] = new = min(old, _byte(fresh[lane] + costs[at(row + lane)]))
                changed = _byte(changed | _byte(old ^ new))
            if changed:
                for lane in range(_LANES):
                    distances[at(row + lane)] = fresh[lane]
                for link in range(6):
                    stale[min(near[link], cells)] = True
                again = True
        inwards = not inwards
