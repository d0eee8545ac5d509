"""The search: best first, compiled from end to end.

Each step walks down the tree to the most promising move that has not been looked behind, values
the position there, and carries that back up. Stones are drawn only when a rack needs them, and a
move's value is then the mean over samples of the bag.
"""

from math import log, sqrt, tanh

from wyps._engine.kernels.compiler import at, inner, lean, wide
from wyps._engine.kernels.features import BATCH, CHEAPEST, describe, enter, measure, price
from wyps._engine.kernels.layout import EVERY_CELL, MOVER, NO_CELL, NOBODY, OPPONENT, Bytes
from wyps._engine.kernels.network import FILL, TURN, Weights, forward, read_gains
from wyps._engine.kernels.records import (
    AFTER_A_REPLY,
    AT_ONCE,
    MOST_HELD,
    ROWS,
    TURNS,
    Record,
    Records,
    layout,
)
from wyps._engine.kernels.shortlist import UNLISTED, shortlist
from wyps._engine.kernels.trie import Trie
from wyps._engine.kernels.vectors import bytes_of, if_above, load, minus, store

# The nodes before the root are for positions that are being valued.
ROOT = BATCH
SAMPLES = 64
# The network is never quite sure, so that a real win always comes first.
SUREST = 0.95
# A sooner win is better, and so is a later loss.
_DISCOUNT = 0.99
_DEEPEST = 48
_DECISIVE = 1e6

SEARCH = layout(
    # For the root, then for any other node. See `bots.search.Settings`.
    listed=("i8", 2),
    kept=("i8", 2),
    valued=("i8", 2),
    optimism=("f8", 2),
    steps_a_move="i8",
    lead_weight="f8",
    curiosity="f8",
    trust_in_guess="f8",
    averaging="f8",
    sampling="f8",
    may_exchange="i8",
    # How far it has come.
    positions="i8",
    edges="i8",
    depth="i8",
    trail=("i8", (_DEEPEST + 1, 2)),
    # Numbers from 0 to 1, by sample and stone. Every move meets the same, so luck ranks none.
    luck=("f4", (SAMPLES, MOST_HELD)),
    # Added to each cell's worth at the root, so that self-play meets other moves.
    noise=("f4", ROWS),
)


@lean
def play(rules: Record, node: Record, move: Bytes, child: Record) -> None:
    """Make `child` the position after a move, with nothing drawn and without its bag."""
    for row in range(5):
        owners = load(node.owners, row)
        swapped = minus(bytes_of(MOVER + OPPONENT), owners)
        store(child.owners, row, if_above(owners, bytes_of(NOBODY), swapped, owners))
        store(child.letters, row, load(node.letters, row))
    used, child.empty = 0 if move[0] else -1, node.empty
    turns_all = move[TURNS] == EVERY_CELL
    for step in range(move[0]):
        cell, letter = move[1 + 2 * step], move[2 + 2 * step]
        if node.owners[cell] == NOBODY:
            place = 0
            while node.stones[0, place] != letter or used >> place & 1:
                place += 1
            used |= 1 << place
            child.empty -= 1
        if node.owners[cell] == NOBODY or turns_all or move[TURNS] == cell:
            child.letters[cell], child.owners[cell] = letter, OPPONENT
    child.held[0] = child.held[1] = 0
    for which in range(2):
        for place in range(node.held[which]):
            if which or not used >> place & 1:
                to = 1 - which if rules.has_own_racks else wide(child.held[0] == rules.rack_size)
                child.stones[to, child.held[to]] = node.stones[which, place]
                child.held[to] += 1


@inner
def _draw(rules: Record, search: Record, node: Record, child: Record, sample: int) -> None:
    child.in_bag = node.in_bag
    for letter in range(rules.letters):
        child.bag[letter] = node.bag[letter]
    while child.held[0] < rules.rack_size and child.in_bag:
        place = rules.rack_size - 1 - child.held[0]
        stone, letter = wide(search.luck[sample % SAMPLES, place] * (child.in_bag - 0.01)), 0
        while stone >= child.bag[letter]:
            stone -= child.bag[letter]
            letter += 1
        child.stones[0, child.held[0]] = letter
        child.held[0] += 1
        child.bag[letter] -= 1
        child.in_bag -= 1


@inner
def _result(rules: Record, survey: Record, after: Record, lane: int) -> int:
    """1 if the move that led here has won, -1 if it has lost, or else 0."""
    is_connected = survey.totals[CHEAPEST, lane + BATCH] == 0
    if rules.ending == AFTER_A_REPLY and survey.totals[CHEAPEST, lane] == 0:
        return -1
    if not after.empty:
        return 1 if is_connected else -1
    return wide(is_connected and rules.ending == AT_ONCE)


@inner
def _keep_best(
    rules: Record,
    search: Record,
    finder: Record,
    survey: Record,
    nodes: Records,
    edges: Records,
    node: Record,
    tier: int,
) -> None:
    """Order the shortlist again by the cheapest connections, which show what ends the game."""
    scores, order, count = finder.scores, finder.heap, 0
    for row in range(search.listed[tier]):
        if scores[row] > UNLISTED:
            order[count] = row
            count += 1
    for first in range(0, count, BATCH):
        lanes = BATCH if first + BATCH < count else count - first
        for lane in range(lanes):
            play(rules, node, finder.moves[order[first + lane]], nodes[lane])
            enter(rules, survey, nodes[lane], lane)
        price(rules, survey, wide(0))
        for lane in range(lanes):
            lead = wide(survey.totals[CHEAPEST, lane]) - wide(survey.totals[CHEAPEST, lane + BATCH])
            result = _result(rules, survey, nodes[lane], lane)
            scores[order[first + lane]] += search.lead_weight * lead + _DECISIVE * result
    node.first_edge, node.kept, node.valued = search.edges, 0, 0
    gives_up_rack = not count or (tier == 0 and search.may_exchange)
    while node.kept < search.kept[tier] and (count or gives_up_rack):
        edge = edges[search.edges]
        if gives_up_rack and (not count or node.kept == search.valued[tier] - 1):
            edge.move[0], edge.move[TURNS], gives_up_rack = 0, NO_CELL, False
        else:
            best = 0
            for place in range(count):
                best = place if scores[at(order[place])] > scores[at(order[at(best)])] else best
            store(edge.move, 0, load(finder.moves, order[best]))
            count -= 1
            order[best] = order[count]
        edge.visits = edge.child = edge.samples = 0
        node.kept += 1
        search.edges += 1


@inner
def _choose(search: Record, edges: Records, node: Record) -> int:
    chosen, best = 0, -_DECISIVE
    curiosity = search.curiosity * sqrt(log(float(node.steps)))
    for index in range(node.first_edge, node.first_edge + node.valued):
        edge = edges[at(index)]
        appeal = edge.value + curiosity / sqrt(edge.visits + 1.0)
        if edge.value == 1:
            return index
        if appeal > best:
            chosen, best = index, appeal
    return chosen


@inner
def _sum_up(search: Record, edges: Records, node: Record) -> None:
    """The best of many guesses is too high, so it is mixed with the moves most looked at."""
    best, total, visits = -1.0, 0.0, 0
    for index in range(node.first_edge, node.first_edge + node.valued):
        edge = edges[at(index)]
        best = edge.value if edge.value > best else best
        total, visits = total + edge.visits * edge.value, visits + edge.visits
    if visits and -SUREST < best < SUREST:
        best += search.averaging * ((total + best) / (visits + 1) - best)
    node.value = best


@lean
def grow(
    rules: Record,
    trie: Trie,
    weights: Weights,
    search: Record,
    speller: Record,
    finder: Record,
    survey: Record,
    state: Record,
    nodes: Records,
    edges: Records,
    steps: int,
) -> None:
    """Take steps. Each adds at most one node, and the first values the root."""
    for _ in range(steps):
        node, depth, is_new = nodes[ROOT], 0, search.positions == 0
        search.trail[0, 0] = ROOT
        while True:
            tier = wide(depth > 0)
            if is_new:
                search.positions += 1
                search.depth = depth + 1 if depth >= search.depth else search.depth
                enter(rules, survey, node, wide(0))
                measure(rules, survey)
                describe(rules, trie, speller, survey, node, wide(0))
                forward(rules, weights, survey.features, state)
                read_gains(rules, weights, state)
                for cell in range(rules.cells * (1 - tier)):
                    state.gains[cell, FILL] += search.noise[cell]
                    state.gains[cell, TURN] += search.noise[cell]
                wanted, optimism = search.listed[tier], search.optimism[tier]
                limit = wanted * search.steps_a_move
                shortlist(
                    rules, trie, finder, node, state.gains, survey.exposure, wanted, optimism, limit
                )
                _keep_best(rules, search, finder, survey, nodes, edges, node, tier)
                node.steps = 0
            # A node that is come back to has more of its moves valued.
            due = search.valued[tier] * (1 + (node.steps >= 2) + 2 * (node.steps >= 8))
            due = due if due < node.kept else node.kept
            while node.valued < due:
                first = node.first_edge + node.valued
                lanes = BATCH if node.valued + BATCH < due else due - node.valued
                for lane in range(lanes):
                    play(rules, node, edges[first + lane].move, nodes[lane])
                    enter(rules, survey, nodes[lane], lane)
                measure(rules, survey)
                for lane in range(lanes):
                    edge = edges[first + lane]
                    edge.guess = edge.ends_game = _result(rules, survey, nodes[lane], lane)
                    if not edge.ends_game:
                        describe(rules, trie, speller, survey, nodes[lane], lane)
                        edge.guess = -SUREST * tanh(forward(rules, weights, survey.features, state))
                    edge.value = edge.guess
                node.valued += lanes
            if is_new or depth == _DEEPEST:
                break
            node.steps += 1
            index = _choose(search, edges, node)
            edge = edges[index]
            edge.visits += 1
            if edge.ends_game:
                break
            child = wide(edge.child)
            is_chance = child and nodes[child].in_bag < node.in_bag
            is_new = not child
            if is_chance and edge.samples < SAMPLES:
                is_new = edge.samples < float(edge.visits) ** search.sampling
            if is_new:
                child = ROOT + search.positions
                play(rules, node, edge.move, nodes[child])
                _draw(rules, search, node, nodes[child], edge.samples + 17 * depth)
                nodes[child].sibling, edge.child = edge.child, child
                edge.samples += 1
            else:
                other = child
                while other:
                    child = other if nodes[other].steps <= nodes[child].steps else child
                    other = wide(nodes[other].sibling)
            search.trail[depth, 1], search.trail[depth + 1, 0] = index, child
            node, depth = nodes[child], depth + 1
        while True:
            _sum_up(search, edges, node)
            if not depth:
                break
            depth -= 1
            node, edge = nodes[search.trail[depth, 0]], edges[search.trail[depth, 1]]
            child, seen = wide(edge.child), 0.0
            trust = search.trust_in_guess if nodes[child].in_bag < node.in_bag else 0.0
            while child:
                seen -= _DISCOUNT * nodes[child].value
                child = wide(nodes[child].sibling)
            edge.value = (trust * edge.guess + seen) / (trust + edge.samples)
