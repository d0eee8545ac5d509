"""The cheapest perfect matching of a graph, by Edmonds's blossom algorithm.

gacrux folds FIDE's criteria into weights of up to 2,000 bits. Compiled libraries stop at 128, and
networkx, which starts from every free vertex at each step, takes minutes for 500 players. This
grows one tree at a time. The tests compare it with networkx.

Each vertex has a price, and an edge is *tight* when its ends' prices add up to its weight. A tree
of tight edges grows from a free vertex. As `time` passes, prices rise on its outer vertices and
fall on its inner ones, until another edge is tight. An odd cycle shrinks into one *blossom*.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import inf

Edge = tuple[int, int]

OUTER, OUTSIDE, INNER = 1, 0, -1


class NoPerfectMatching(Exception):
    pass


@dataclass(eq=False)
class _Blossom:
    vertices: list[int]
    base: int
    # An odd cycle that starts with the base's child. Link i leads from child i to the next.
    children: list["_Blossom"] = field(default_factory=list)
    links: list[Edge] = field(default_factory=list)
    parent: "_Blossom | None" = None
    price: int = 0
    label: int = OUTSIDE
    # The edge that leads to it from the tree's root. The root has none.
    entry: Edge | None = None


def cheapest_perfect_matching(edges: Iterable[tuple[int, int, int]]) -> list[Edge]:
    numbers: dict[int, int] = {}
    weights: list[dict[int, int]] = []
    for first, second, weight in edges:
        for name in (first, second):
            if numbers.setdefault(name, len(numbers)) == len(weights):
                weights.append({})
        # Doubled, so that halves stay whole.
        weights[numbers[first]][numbers[second]] = weights[numbers[second]][numbers[first]] = (
            2 * weight
        )
    matcher, names = _Matcher(weights), list(numbers)
    for name in sorted(names):
        if numbers[name] not in matcher.mates:
            matcher.match(numbers[name])
    return [(names[one], names[other]) for one, other in matcher.mates.items() if one < other]


class _Matcher:
    def __init__(self, weights: list[dict[int, int]]) -> None:
        self.weights = weights
        self.mates: dict[int, int] = {}
        self.leaves = [_Blossom([vertex], vertex) for vertex in range(len(weights))]
        self.top = list(self.leaves)
        # While a tree grows, a real price is the one kept here plus `label * time`.
        self.prices = [min(own.values()) // 2 for own in weights]

    def match(self, root: int) -> None:
        """Grow a tree from a free vertex until it reaches another."""
        count = len(self.top)
        self.time = 0
        self.outer: list[int] = []
        self.shrinking: list[_Blossom] = []
        # For each vertex: the outer one that is nearest, how near, and when their edge is tight.
        self.nearest = [root] * count
        self.distances = self._too_far(root)
        self.due: list[float] = [inf] * count
        self._attach(self.top[root], OUTER, None)
        while True:
            due = min(self.due)
            spent = min(self.shrinking, key=lambda blossom: blossom.price, default=None)
            if spent and 4 * spent.price < due:
                self.time = spent.price
                self._expand(spent)
                continue
            if due == inf:
                raise NoPerfectMatching
            far = self.due.index(due)
            near = self.nearest[far]
            if self.top[near] is self.top[far]:
                self._measure_again(far)
                continue
            self.time = int(due) // 4
            if self.top[far].label == OUTER:
                self._shrink(near, far)
            elif far in self.mates:
                self._attach(inner := self.top[far], INNER, (near, far))
                self._attach(
                    self.top[self.mates[inner.base]], OUTER, (inner.base, self.mates[inner.base])
                )
            else:
                self._augment(near, far)
                break
        for blossom in set(self.top):
            self._relabel(blossom, OUTSIDE)

    def _too_far(self, root: int) -> list[float]:
        """For each vertex, a distance from which no edge gets tight before the tree is done.

        It is done at the latest when the root's own edge to a free vertex is tight.
        """
        prices, own = self.prices, self.weights[root]
        direct = [weight - prices[far] for far, weight in own.items() if far not in self.mates]
        if not direct:
            return [inf] * len(prices)
        # Twice, since an edge between two outer vertices tightens from both ends.
        beyond = 2 * (min(direct) - prices[root]) + 2
        return [price + beyond for price in prices]

    def _relabel(self, blossom: _Blossom, label: int) -> None:
        shift = (blossom.label - label) * self.time
        blossom.price += shift
        blossom.label = label
        for vertex in blossom.vertices if shift else ():
            self.prices[vertex] += shift

    def _attach(self, blossom: _Blossom, label: int, entry: Edge | None) -> None:
        self._relabel(blossom, label)
        blossom.entry = entry
        if label == INNER and blossom.children:
            self.shrinking.append(blossom)
        for vertex in blossom.vertices:
            self._schedule(vertex)
        if label == OUTER:
            self._scan(blossom.vertices)

    def _scan(self, new_outer: list[int]) -> None:
        distances, top = self.distances, self.top
        self.outer += new_outer
        for near in new_outer:
            price = self.prices[near]
            for far, weight in self.weights[near].items():
                distance = weight - price
                if distance < distances[far] and top[far] is not top[near]:
                    distances[far], self.nearest[far] = distance, near
                    self._schedule(far)

    def _schedule(self, vertex: int) -> None:
        """`due` is four times the time, plus one unless the vertex is free: those go first."""
        label, distance = self.top[vertex].label, self.distances[vertex]
        if label == INNER or distance == inf:
            self.due[vertex] = inf
        else:
            slack = distance - self.prices[vertex]
            self.due[vertex] = slack * (2 if label == OUTER else 4) + (vertex in self.mates)

    def _measure_again(self, far: int) -> None:
        """Its nearest outer vertex has become part of its own blossom."""
        weights, own = self.weights[far], self.top[far]
        others = (near for near in self.outer if self.top[near] is not own and near in weights)
        offers = ((weights[near] - self.prices[near], near) for near in others)
        self.distances[far], self.nearest[far] = min(offers, default=(inf, far))
        self._schedule(far)

    def _to_root(self, vertex: int) -> list[_Blossom]:
        path = [self.top[vertex]]
        while entry := path[-1].entry:
            path.append(self.top[entry[0]])
        return path

    def _shrink(self, near: int, far: int) -> None:
        down, up = self._to_root(near), self._to_root(far)
        while down and up and down[-1] is up[-1]:
            fork = down.pop()
            up.pop()
        down.reverse()
        children = [fork, *down, *up]
        links = [
            *(child.entry for child in down if child.entry),
            (near, far),
            *((child.entry[1], child.entry[0]) for child in up if child.entry),
        ]
        vertices = [vertex for child in children for vertex in child.vertices]
        blossom = _Blossom(
            vertices, fork.base, children, links, None, -self.time, OUTER, fork.entry
        )
        were_inner = [v for child in children if child.label == INNER for v in child.vertices]
        for child in children:
            if child in self.shrinking:
                self.shrinking.remove(child)
            self._relabel(child, OUTER)
            # Inside a blossom, a child's own price stands still.
            child.price, child.label, child.parent = child.price + self.time, OUTSIDE, blossom
        for vertex in vertices:
            self.top[vertex] = blossom
        for vertex in were_inner:
            self._schedule(vertex)
        self._scan(were_inner)

    def _expand(self, blossom: _Blossom) -> None:
        """An inner blossom whose price has fallen to nothing comes apart."""
        assert blossom.entry
        self.shrinking.remove(blossom)
        self._relabel(blossom, OUTSIDE)
        start = self._facing_evenly(blossom, blossom.entry[1])
        for child in blossom.children:
            child.parent = None
            for vertex in child.vertices:
                self.top[vertex] = child
        for child in blossom.children[start + 1 :]:
            self._attach(child, OUTSIDE, None)
        entry = blossom.entry
        for index in range(start, -1, -1):
            self._attach(blossom.children[index], OUTER if index % 2 else INNER, entry)
            entry = (blossom.links[index - 1][1], blossom.links[index - 1][0])

    def _facing_evenly(self, blossom: _Blossom, vertex: int) -> int:
        """The index of the child with this vertex, after turning the cycle to make that even."""
        child = self.leaves[vertex]
        while child.parent and child.parent is not blossom:
            child = child.parent
        if blossom.children.index(child) % 2:
            blossom.children[1:] = blossom.children[:0:-1]
            blossom.links = [(second, first) for first, second in reversed(blossom.links)]
        return blossom.children.index(child)

    def _rebase(self, blossom: _Blossom, vertex: int) -> None:
        """Match the inside so that this vertex is the one left to be matched outside."""
        if not blossom.children:
            return
        start = self._facing_evenly(blossom, vertex)
        children, links = blossom.children, blossom.links
        self._rebase(children[start], vertex)
        for index in range(0, start, 2):
            first, second = links[index]
            self._rebase(children[index], first)
            self._rebase(children[index + 1], second)
            self.mates[first], self.mates[second] = second, first
        blossom.children = children[start:] + children[:start]
        blossom.links = links[start:] + links[:start]
        blossom.base = vertex

    def _augment(self, near: int, far: int) -> None:
        into_inner = [inner.entry for inner in self._to_root(near)[1::2] if inner.entry]
        for first, second in [(near, far), *into_inner]:
            self._rebase(self.top[first], first)
            self._rebase(self.top[second], second)
            self.mates[first], self.mates[second] = second, first
