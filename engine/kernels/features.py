"""What the network sees, for 16 positions at once: a byte for each position and player.

Nothing here tells one side of the board from another, so the six symmetries change no feature.
"""

from wyps._engine.kernels.compiler import at, inner, lean, wide
from wyps._engine.kernels.layout import MOVER, NOBODY
from wyps._engine.kernels.racks import ALONE, MOST_PLACED, SHORT_WORDS, WORDS, report_on
from wyps._engine.kernels.records import OFF_BOARD, ROWS, Record, layout
from wyps._engine.kernels.trie import Trie
from wyps._engine.kernels.vectors import (
    WIDTH,
    bytes_of,
    if_above,
    is_zero,
    least,
    load,
    minus,
    most,
    plus,
    store,
)
from wyps._engine.lexicons.lexicon import MOST_LETTERS

# A position's mover has the lane of its number, and the other player that plus this.
BATCH = WIDTH // 2

# Ways to price a route: an own stone, an empty cell, the other's stone before its hardness, and
# what more a cell costs that can be entered from one neighbour only.
_VIEWS = ((0, 2, 4, 0), (0, 2, 16, 0), (1, 3, 6, 2))
VIEWS = len(_VIEWS)
_OWN, _EMPTY, _THEIRS = range(3)

# Planes, by cell. Each view has one for lying on a cheap route, and the first two have the
# distances to the nearest side, the next and the farthest.
_ON_ROUTE, _DISTANCES, _IS_OWN, _OWN_NEIGHBOURS, _ARCS, _PLANES = 0, 3, 9, 10, 11, 12
# Totals, for the board. Each view has its cheapest connection, in how many cells three routes
# can meet for nearly as little, and its cheapest way to join two sides.
CHEAPEST, _BREADTH, _TWO_SIDES, _STONES, TOTALS = 0, 3, 6, 9, 10
_FARTHEST_SEEN = 24
_NEARLY = 6

SURVEY = layout(
    kinds=("u1", (ROWS, WIDTH)),
    costs=("u1", (ROWS, WIDTH)),
    # From each side; then from the two other sides together.
    distances=("u1", (6 * ROWS, WIDTH)),
    planes=("u1", (ROWS * _PLANES, WIDTH)),
    totals=("u1", (TOTALS, WIDTH)),
    # One position's features: a row for each cell, and one for the whole.
    features=("u1", (ROWS, WIDTH)),
    # By letter: how much more than usual the next player's known stones spell through it, and
    # any rack does.
    exposure=("i1", (MOST_LETTERS, 2)),
)


@lean
def enter(rules: Record, survey: Record, node: Record, lane: int) -> None:
    kinds = survey.kinds
    for cell in range(rules.cells):
        owner = node.owners[cell]
        theirs = _THEIRS + rules.hardness[at(node.letters[cell] & MOST_LETTERS - 1)]
        mover, other = (_OWN, theirs) if owner == MOVER else (theirs, _OWN)
        kinds[cell, at(lane)] = _EMPTY if owner == NOBODY else mover
        kinds[cell, at(lane + BATCH)] = _EMPTY if owner == NOBODY else other


@inner
def _spread(rules: Record, survey: Record, first: int, fragility: int) -> None:
    """Relax three tables of distances, sweeping to and fro until nothing changes."""
    distances, ring, cells = survey.distances, rules.ring, rules.cells
    for side in range(3):
        store(distances, (first + side) * ROWS + OFF_BOARD, bytes_of(255))
    inwards = first == 0
    while True:
        change = bytes_of(0)
        for index in range(cells):
            for side in range(3):
                cell = rules.sweeps[side, at(index if inwards else cells - 1 - index)]
                rows = (first + side) * ROWS
                best = second = bytes_of(255)
                for link in range(6):
                    near = load(distances, rows + ring[cell, link])
                    best, second = least(best, near), least(second, most(best, near))
                entry = least(second, plus(best, bytes_of(fragility)))
                old = load(distances, rows + cell)
                new = least(old, plus(entry, load(survey.costs, cell)))
                store(distances, rows + cell, new)
                change = most(change, minus(old, new))
        if is_zero(change):
            return
        inwards = not inwards


@lean
def price(rules: Record, survey: Record, view: int) -> None:
    """Every lane's cheapest connection, which is 0 in the first view if it is made."""
    own, empty, theirs, fragility = _VIEWS[view]
    distances, costs = survey.distances, survey.costs
    for cell in range(rules.cells):
        kind = load(survey.kinds, cell)
        cost = if_above(kind, bytes_of(_OWN), bytes_of(empty), bytes_of(own))
        cost = if_above(kind, bytes_of(_EMPTY), plus(kind, bytes_of(theirs - _THEIRS)), cost)
        store(costs, cell, cost)
        for side in range(3):
            store(distances, side * ROWS + cell, bytes_of(255))
    for side in range(3):
        for index in range(rules.size):
            cell = rules.sweeps[side, index]
            store(distances, side * ROWS + cell, load(costs, cell))
    _spread(rules, survey, wide(0), fragility)
    cheapest = bytes_of(255)
    for cell in range(rules.cells):
        cost = total = load(costs, cell)
        for side in range(3):
            total = plus(total, minus(load(distances, side * ROWS + cell), cost))
        cheapest = least(cheapest, total)
    store(survey.totals, CHEAPEST + view, cheapest)


@lean
def measure(rules: Record, survey: Record) -> None:
    """Every lane's planes and totals."""
    distances, planes, totals = survey.distances, survey.planes, survey.totals
    zero, one, far = bytes_of(0), bytes_of(1), bytes_of(_FARTHEST_SEEN)
    for view in range(VIEWS):
        price(rules, survey, view)
        cheapest, breadth, two_sides = load(totals, CHEAPEST + view), zero, bytes_of(255)
        for cell in range(rules.cells):
            a, b = load(distances, cell), load(distances, ROWS + cell)
            c, cost = load(distances, 2 * ROWS + cell), load(survey.costs, cell)
            ab, ac, bc = plus(a, minus(b, cost)), plus(a, minus(c, cost)), plus(b, minus(c, cost))
            store(distances, 3 * ROWS + cell, bc)
            store(distances, 4 * ROWS + cell, ac)
            store(distances, 5 * ROWS + cell, ab)
            two_sides = least(least(two_sides, ab), least(ac, bc))
            extra = minus(plus(ab, minus(c, cost)), cheapest)
            breadth = plus(breadth, if_above(extra, bytes_of(2), zero, one))
            if view < 2:
                row, low, high = cell * _PLANES + _DISTANCES + 3 * view, least(a, b), most(a, b)
                store(planes, row, least(far, least(low, c)))
                store(planes, row + 1, least(far, most(low, least(high, c))))
                store(planes, row + 2, least(far, most(high, c)))
        store(totals, _BREADTH + view, breadth)
        store(totals, _TWO_SIDES + view, two_sides)
        _spread(rules, survey, wide(3), _VIEWS[view][3])
        for cell in range(rules.cells):
            through, cost = bytes_of(255), load(survey.costs, cell)
            for side in range(3):
                leg = minus(load(distances, side * ROWS + cell), cost)
                through = least(through, plus(leg, load(distances, (3 + side) * ROWS + cell)))
            nearness = minus(bytes_of(_NEARLY), minus(through, cheapest))
            store(planes, cell * _PLANES + _ON_ROUTE + view, nearness)
    # The edge counts as everyone's stone. One with two arcs of its own round it is a link.
    store(survey.kinds, OFF_BOARD, bytes_of(_OWN))
    stones = zero
    for cell in range(rules.cells):
        neighbours, arcs = zero, zero
        last = minus(one, load(survey.kinds, rules.ring[cell, 5]))
        for link in range(6):
            is_own = minus(one, load(survey.kinds, rules.ring[cell, link]))
            neighbours, arcs = plus(neighbours, is_own), plus(arcs, minus(is_own, last))
            last = is_own
        is_own = minus(one, load(survey.kinds, cell))
        stones = plus(stones, is_own)
        store(planes, cell * _PLANES + _IS_OWN, is_own)
        store(planes, cell * _PLANES + _OWN_NEIGHBOURS, neighbours)
        store(planes, cell * _PLANES + _ARCS, arcs)
    store(totals, _STONES, stones)


@lean
def describe(
    rules: Record, trie: Trie, speller: Record, survey: Record, node: Record, lane: int
) -> None:
    """Fill `features` and `exposure` for the node in one lane, once that has been measured."""
    features, whole = survey.features, survey.features[rules.cells]
    mover, other = at(lane), at(lane + BATCH)
    for total in range(TOTALS):
        whole[total] = survey.totals[total, mover]
        whole[TOTALS + total] = survey.totals[total, other]
    now = speller.reports[report_on(rules, trie, speller, node, wide(0))]
    then = speller.reports[report_on(rules, trie, speller, node, wide(1))]
    for which in range(2):
        report, words, ease, held = then if which else now, 0.0, 0.0, 0
        for letter in range(rules.letters):
            words += rules.shares[letter] * report[WORDS, letter]
            ease += rules.shares[letter] * rules.ease[0, letter]
        for letter in range(rules.letters * which):
            survey.exposure[letter, 0] = report[WORDS, letter] - words
            survey.exposure[letter, 1] = rules.ease[0, letter] - ease
        for place in range(node.held[which]):
            held += rules.ease[1, node.stones[which, place]]
        column = 2 * TOTALS + 5 * which
        whole[column], whole[column + 1] = node.held[which], report[MOST_PLACED, ALONE]
        whole[column + 2], whole[column + 3] = report[WORDS, ALONE], words
        whole[column + 4] = held >> 2
    whole[WIDTH - 2], whole[WIDTH - 1] = node.empty, rules.size
    for cell in range(rules.cells):
        store(features, cell, bytes_of(0))
        for plane in range(_PLANES):
            features[cell, plane] = survey.planes[at(cell * _PLANES + plane), mover]
            features[cell, _PLANES + plane] = survey.planes[at(cell * _PLANES + plane), other]
        features[cell, 24], features[cell, 25] = rules.places[cell, 0], rules.places[cell, 1]
        if node.owners[cell] != NOBODY:
            letter = node.letters[cell]
            features[cell, 26], features[cell, 27] = rules.ease[0, letter], rules.ease[1, letter]
            features[cell, 28], features[cell, 29] = now[MOST_PLACED, letter], now[WORDS, letter]
            features[cell, 30], features[cell, 31] = now[SHORT_WORDS, letter], then[WORDS, letter]
