"""Looking a few positions ahead, best first.

Each step walks down the tree to the most promising move that has not been looked behind, values
the position there, and carries that back up. The pool is open, so the next rack is known. Where a
rack needs stones from the bag, the move's value is the mean over samples of them.
"""

from collections.abc import Callable
from itertools import islice
from math import log, sqrt

import numpy as np

from wyps._engine.bots.chances import FORCED
from wyps._engine.bots.frozen.evaluation import Network, Options, options
from wyps._engine.bots.scene import Scene, Spot
from wyps._engine.bots.thought import WIN, Effort
from wyps._engine.kernels.layout import Integers
from wyps._engine.kernels.outcomes import Floats

ROOT_WIDTH = 256
VALUED = 128
_KEPT = 32

_CURIOSITY = 0.2
_CAUTION = 0.3
# A sooner win is better, and so is a later loss.
_DISCOUNT = 0.99
# How many samples the first guess at a move's value is worth.
_TRUST_IN_GUESS = 0.7
_SAMPLES = 64
_VISITS_TO_BE_SURE = 400


class _Node:
    def __init__(self, spot: Spot, found: Options, drawn: frozenset[int], kept: int) -> None:
        self.spot, self.drawn = spot, drawn
        # Copies, so that the rest of `found` can be freed.
        self.guesses, self.ends_game = found.values[:kept].copy(), found.ends_game[:kept].copy()
        self.letters, self.owners = found.letters[:kept].copy(), found.owners[:kept].copy()
        self.used = found.used[:kept].copy()
        self.values = self.guesses.copy()
        self.visits = np.zeros(len(self.values), dtype=np.float32)
        self.children: dict[int, list[_Node]] = {}
        self.steps = 0
        # A player can run out of stones.
        self.value = float(self.values[0]) if len(self.values) else 0.0


class Search:
    def __init__(
        self, scene: Scene, network: Network, first: Options, random: np.random.Generator
    ) -> None:
        self._scene, self._network = scene, network
        # Every move meets the same bags in the same order, so that luck does not rank them.
        self._bags = [random.permutation(len(scene.unseen)).tolist() for _ in range(_SAMPLES)]
        self._root = _Node(scene.start, first, frozenset(), ROOT_WIDTH)
        self._positions = self._depth = 1

    def run(
        self, positions: int, should_stop: Callable[[int], bool]
    ) -> tuple[Integers, Floats, Effort]:
        """The indices of the first options, best first, and the value of each index."""
        root = self._root
        is_obvious = len(root.values) == 1 or root.values[0] == WIN
        positions = 1 if is_obvious else positions
        # A step that meets the end of the game values no new position.
        while self._positions < positions and root.steps < 4 * positions:
            if should_stop(self._positions):
                break
            self._step(root, 1)
            if root.value > FORCED and root.visits[root.values.argmax()] >= _VISITS_TO_BE_SURE:
                break
        # A move that has hardly been looked at must be clearly better to be trusted.
        trusted = root.values - _CAUTION / np.sqrt(root.visits + 0.25)
        return (
            np.argsort(-trusted, kind="stable"),
            root.values,
            Effort(self._positions, self._depth),
        )

    def _step(self, node: _Node, depth: int) -> None:
        node.steps += 1
        if not len(node.values) or node.values[0] == WIN:
            return
        bonus = _CURIOSITY * sqrt(log(node.steps)) / np.sqrt(node.visits + 1)
        move = int((node.values + bonus).argmax())
        node.visits[move] += 1
        if node.ends_game[move]:
            return
        children = node.children.setdefault(move, [])
        known = node.spot.known_to_next(int(node.used[move]))
        needed = max(
            0, min(self._scene.rack_size - known, len(self._scene.unseen) - len(node.drawn))
        )
        samples = min(_SAMPLES, node.visits[move] ** 0.7) if needed else 1
        if len(children) < samples:
            children.append(self._child(node, move, needed, len(children) + 17 * depth))
            self._depth = max(self._depth, depth + 1)
        else:
            self._step(min(children, key=lambda child: child.steps), depth + 1)
        trust = _TRUST_IN_GUESS if needed else 0
        seen = -_DISCOUNT * sum(child.value for child in children)
        node.values[move] = (trust * node.guesses[move] + seen) / (trust + len(children))
        node.value = float(node.values.max())

    def _child(self, node: _Node, move: int, needed: int, sample: int) -> _Node:
        scene = self._scene
        spot = node.spot.after(node.letters[move], node.owners[move], int(node.used[move]))
        bag = self._bags[sample % _SAMPLES]
        drawn = list(islice((stone for stone in bag if stone not in node.drawn), needed))
        spot = spot._replace(queue=np.concatenate((spot.queue, scene.unseen[drawn])))
        self._positions += 1
        found = options(scene, spot, scene.choices(spot), self._network, VALUED)
        return _Node(spot, found, node.drawn.union(drawn), _KEPT)
