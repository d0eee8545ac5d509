"""Fitting the network to the lessons of self-play."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from wyps._engine.bots.networks import Network, aligned
from wyps._engine.bots.search import rules_of
from wyps._engine.bots.self_play import Lessons
from wyps._engine.kernels import network as rows
from wyps._engine.kernels.learning import ERRORS, add_slopes
from wyps._engine.kernels.network import ACTIVATIONS, SINGLE_ROWS, Weights
from wyps._engine.kernels.records import blank
from wyps._engine.kernels.vectors import WIDTH
from wyps._engine.variants import variant_named

BATCH = 256
# How much choosing moves counts, beside valuing positions.
CHOICE_WEIGHT = 0.1

_DECAY = 0.02
_SAMPLED_FOR_SCALES = 2000


class Losses(NamedTuple):
    """Mean cross-entropies."""

    value: float
    choice: float


class _Scales:
    """The kernels take features as bytes. It learns as if each had mean 0 and spread 1."""

    def __init__(self, lessons: Mapping[int, Lessons], count: int) -> None:
        samples = [part.features[-_SAMPLED_FOR_SCALES:] for part in lessons.values()]
        cells = np.concatenate([sample[:, :-1].reshape(-1, WIDTH) for sample in samples])
        wholes = np.concatenate([sample[:, -1] for sample in samples])
        # Weights for the kernels are this matrix times those that are learned.
        self.matrix = np.eye(count, dtype=np.float32)
        for block, bias, inputs in (
            (rows.FROM_CELL, rows.CELL_BIAS, cells),
            (rows.FROM_WHOLE, rows.CELL_BIAS, wholes),
            (rows.HEAD_WHOLE, rows.HEAD_BIAS, wholes),
        ):
            own, spread = np.arange(block, block + WIDTH), inputs.std(axis=0) + 0.3
            self.matrix[own, own], self.matrix[bias, own] = (
                1 / spread,
                -inputs.mean(axis=0) / spread,
            )
        for block in range(rows.LAYERS + WIDTH, count, 2 * WIDTH):
            self.matrix[block : block + WIDTH] /= 4
        self.matrix[rows.DIRECT_ROW] /= 30


def fit(
    network: Network, lessons: Mapping[int, Lessons], steps: int, rate: float, seed: int
) -> tuple[Weights, Losses]:
    """By Muon for the blocks and Adam for the single rows. `lessons` are by the board's size."""
    random, variant = np.random.default_rng(seed), variant_named(network.variant)
    scales = _Scales(lessons, len(network.weights)).matrix
    learned = np.linalg.solve(scales, network.weights).astype(np.float32)
    if network.is_untaught:
        learned[SINGLE_ROWS:] = random.normal(0, 0.1, learned[SINGLE_ROWS:].shape)
        learned[: rows.DIRECT_ROW] = random.normal(0, 0.02, (rows.DIRECT_ROW, WIDTH))
    weights, transposed, slopes = (aligned(learned) for _ in range(3))
    momentum, energy = np.zeros_like(learned), np.zeros_like(learned[:SINGLE_ROWS])
    state, errors = blank(ACTIVATIONS), blank(ERRORS)
    counts = np.array([len(part.targets) for part in lessons.values()])
    for step in range(1, steps + 1):
        weights[:], slopes[:] = scales @ learned, 0
        _blocks(transposed)[:] = _blocks(weights).mT
        shares = random.multinomial(BATCH, counts / counts.sum())
        for (size, part), share in zip(lessons.items(), shares, strict=True):
            rules, _ = rules_of(variant, size, variant.lexicon)
            chosen = random.integers(len(part.targets), size=share)
            add_slopes(
                rules, weights, transposed, *part, chosen, CHOICE_WEIGHT, state, errors, slopes
            )
        slope = scales.T @ slopes / BATCH
        momentum += 0.1 * (slope - momentum)
        energy += max(0.01, 1 / step) * (slope[:SINGLE_ROWS] ** 2 - energy)
        now = rate * min(1, step / 20) * (1 - step / (steps + 1))
        learned[:SINGLE_ROWS] -= 0.3 * now * momentum[:SINGLE_ROWS] / (np.sqrt(energy) + 1e-8)
        ahead = _blocks(0.9 * momentum + 0.1 * slope)
        _blocks(learned)[:] -= now * (_orthogonal(ahead) + _DECAY * _blocks(learned))
    return aligned(scales @ learned), Losses(*(errors["losses"] / (steps * BATCH)).tolist())


def _blocks(weights: Weights) -> Weights:
    return weights[SINGLE_ROWS:].reshape(-1, WIDTH, WIDTH)


def _orthogonal(blocks: Weights) -> Weights:
    """Each block with its singular values brought near 1, by Muon's Newton-Schulz iteration."""
    blocks = blocks.copy()
    blocks /= np.linalg.norm(blocks, axis=(1, 2), keepdims=True) + 1e-12
    for _ in range(5):
        square = blocks @ blocks.mT
        blocks[:] = 3.4445 * blocks + (2.0315 * square @ square - 4.775 * square) @ blocks
    return blocks
