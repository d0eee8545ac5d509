"""Fitting the evaluation to the games that it plays against itself."""

from collections.abc import Iterable

import numpy as np

from engine.bots.evaluation import Network, options
from engine.bots.scene import Scene
from engine.game import Game
from engine.kernels.outcomes import Floats
from engine.variants import variant_named

_WIDTH = 96
_HIDDEN = 48
_ROOM = 256 << 10
# Some moves are poor on purpose, so that it also learns what those are worth.
_EXPLORATION = 0.15
# A position's target leans this much on how the game went, and the rest on the next move's value.
_LAMBDA = 0.5


def self_play(variant: str, network: Network | None, seeds: Iterable[int]) -> tuple[Floats, Floats]:
    """The features of each move made, and what it turned out to be worth."""
    features, targets = [], []
    sizes = variant_named(variant).sizes
    for seed in seeds:
        random = np.random.default_rng(seed)
        # Larger boards give more moves a game, and take longer over each.
        odds = np.array([1 / size**2 for size in sizes])
        game = Game.new(variant, int(random.choice(sizes, p=odds / odds.sum())), seed=f"fit {seed}")
        turns = []
        while game.winner is None:
            if not (game.position._may_place and game.position.rack):
                game = game.play(game.position.actions[0])
                continue
            scene = Scene(game.position, "decent", None, _ROOM)
            found = options(scene, scene.start, scene.choices(scene.start), network, _WIDTH)
            explores = not found.ends_game[0] and random.random() < _EXPLORATION
            row = int(random.integers(len(found.values))) if explores else 0
            turns.append(
                (found.features[row], float(found.values[0]), explores, found.ends_game[row])
            )
            game = game.play(scene.move(found.choices, row))
        to_mover = 0.0
        for move, best, explored, is_last in reversed(turns):
            if not is_last:
                features.append(move)
                targets.append(-to_mover)
            to_mover = best if explored or is_last else (1 - _LAMBDA) * best - _LAMBDA * to_mover
    return np.array(features, dtype=np.float32), np.array(targets, dtype=np.float32)


def fit(features: Floats, targets: Floats, seed: int, steps: int = 12_000) -> Network:
    """By Adam, on the cross-entropy between the network's chances of winning and the targets'."""
    random = np.random.default_rng(seed)
    mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-3
    inputs = (features - mean) / spread
    shapes = [(inputs.shape[1], _HIDDEN), (_HIDDEN,), (_HIDDEN,), (1,)]
    weights = [random.normal(0, 0.15, shape).astype(np.float32) for shape in shapes]
    momenta, energies = ([np.zeros_like(array) for array in weights] for _ in range(2))
    for step in range(1, steps + 1):
        rows = random.integers(len(inputs), size=256)
        batch = inputs[rows]
        inner = np.maximum(batch @ weights[0] + weights[1], 0)
        error = (np.tanh(inner @ weights[2] + weights[3]) - targets[rows]) / len(rows)
        back = np.outer(error, weights[2]) * (inner > 0)
        slopes = (batch.T @ back, back.sum(axis=0), inner.T @ error, error.sum(keepdims=True))
        rate = 0.005 * (1 - step / steps) * min(1, step / 200)
        for array, slope, momentum, energy in zip(weights, slopes, momenta, energies, strict=True):
            momentum += 0.1 * (slope - momentum)
            energy += 0.01 * (slope * slope - energy)
            array -= rate * (momentum / (np.sqrt(energy) + 1e-8) + 0.05 * array)
    # The scaling of the inputs is folded into the first layer.
    hidden = weights[0] / spread[:, None]
    return Network(hidden, weights[1] - mean @ hidden, weights[2], weights[3])
