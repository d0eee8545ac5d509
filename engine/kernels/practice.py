"""A whole game of the search against itself. Only `wyps fit` compiles this.

Each position teaches its value, from how the game went on, and the worth of its cells, from the
values of its moves.
"""

from math import atanh, exp, sqrt

import numpy as np

from wyps._engine.kernels.compiler import inner, lean, wide
from wyps._engine.kernels.features import describe, enter, measure
from wyps._engine.kernels.layout import Bytes
from wyps._engine.kernels.network import Weights
from wyps._engine.kernels.records import MOST_HELD, ROWS, Record, Records
from wyps._engine.kernels.tree import ROOT, SAMPLES, grow, play
from wyps._engine.kernels.trie import Trie
from wyps._engine.kernels.vectors import load, store

_NOISE = 0.2
# Some moves are poor on purpose, so that it also meets the positions that those lead to.
_EXPLORATION = 0.1
# A position's target leans this much on how the game went on, and the rest on its moves' values.
_LAMBDA = 0.65
# A move that is this much worse is taught to be chosen e times less often.
_TEMPERATURE = 0.1
# In a search, the stones of the last turn or two are still in the bag.
_TURNS_UNDRAWN = (0, 1, 1, 1, 2, 2)


@inner
def _fill(node: Record, which: int, full: int) -> int:
    drawn = 0
    while node.held[which] < full and node.in_bag:
        stone, letter = wide(np.random.random() * node.in_bag), 0
        while stone >= node.bag[letter]:
            stone -= node.bag[letter]
            letter += 1
        node.stones[which, node.held[which]] = letter
        node.held[which] += 1
        node.bag[letter] -= 1
        node.in_bag -= 1
        drawn += 1
    return drawn


@inner
def _hide(rules: Record, node: Record, last: int, before: int) -> None:
    """Take away some of the stones that the last two turns drew."""
    turns = _TURNS_UNDRAWN[wide(np.random.random() * len(_TURNS_UNDRAWN))]
    node.held[1] -= last * (turns > 0)
    node.held[0 if rules.has_own_racks else 1] -= before * (turns > 1)
    if node.held[1] < 0:
        node.held[0] += 0 if rules.has_own_racks else node.held[1]
        node.held[1] = 0
    node.held[0] *= node.held[0] > 0


@inner
def _note_moves(node: Record, edges: Records, lesson: Record) -> None:
    lesson.count, total = 0, 0.0
    for cell in range(ROWS):
        lesson.owners[cell] = node.owners[cell]
    for index in range(node.valued):
        if edges[index].move[0]:
            lesson.shares[lesson.count] = exp(atanh(0.98 * edges[index].value) / _TEMPERATURE)
            store(lesson.moves, lesson.count, load(edges[index].move, 0))
            total += lesson.shares[lesson.count]
            lesson.count += 1
    for row in range(lesson.count):
        lesson.shares[row] /= total


@lean
def practise(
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
    caution: float,
    seed: int,
    features: Bytes,
    lessons: Records,
) -> int:
    """Play from the root, whose stones are all in the bag. Returns the number of lessons."""
    np.random.seed(seed)
    root, spare = nodes[ROOT], nodes[0]
    # With one rack, Black opens with a stone fewer.
    _fill(root, wide(0), rules.rack_size - 1 + rules.has_own_racks)
    _fill(root, wide(1), rules.rack_size)
    last = before = turns = 0
    has_exchanged = False
    while turns < len(lessons):
        lesson = lessons[turns]
        for cell in range(rules.cells):
            search.noise[cell] = _NOISE * (np.random.random() - np.random.random()) * sqrt(6)
        for sample in range(SAMPLES * (len(nodes) > ROOT + 1)):
            for place in range(MOST_HELD):
                search.luck[sample, place] = np.random.random()
        search.may_exchange = rules.has_own_racks and root.in_bag > 0 and not has_exchanged
        search.positions = search.edges = 0
        for _ in range(len(nodes) - ROOT):
            grow(
                rules, trie, weights, search, speller, finder, survey, state, nodes, edges, wide(1)
            )
            if root.value == 1:
                break
        chosen, best = 0, -9.0
        for index in range(root.valued):
            edge = edges[index]
            trusted = edge.value + (edge.ends_game or -caution / sqrt(edge.visits + 0.25))
            if trusted > best:
                chosen, best = index, trusted
        lesson.value = edges[chosen].value
        if lesson.value < 1 and np.random.random() < _EXPLORATION:
            chosen = wide(np.random.random() * root.valued)
        edge = edges[chosen]
        lesson.played = edge.value
        _note_moves(root, edges, lesson)

        play(rules, root, edge.move, spare)
        has_exchanged = edge.move[0] == 0
        for place in range(root.held[0] * has_exchanged):
            root.bag[root.stones[0, place]] += 1
            root.in_bag += 1
        _hide(rules, root, last, before)
        enter(rules, survey, root, wide(0))
        measure(rules, survey)
        describe(rules, trie, speller, survey, root, wide(0))
        for row in range(rules.cells + 1):
            store(features[turns], row, load(survey.features, row))
        for letter in range(rules.letters):
            for kind in range(2):
                lesson.exposure[letter, kind] = survey.exposure[letter, kind]
        turns += 1
        if edge.ends_game:
            break

        for row in range(5):
            store(root.letters, row, load(spare.letters, row))
            store(root.owners, row, load(spare.owners, row))
        root.empty = spare.empty
        last, before = 0, last
        for which in range(2):
            root.held[which] = spare.held[which]
            for place in range(MOST_HELD):
                root.stones[which, place] = spare.stones[which, place]
            last += _fill(root, which, rules.rack_size)

    later = -float(lessons[turns - 1].played)
    for turn in range(turns - 1, -1, -1):
        lesson = lessons[turn]
        later = lesson.value + _LAMBDA * (-later - lesson.played)
        lesson.value = later = 1.0 if later > 1 else -1.0 if later < -1 else later
    return turns
