"""Fitting the evaluation's network to the lessons of self-play."""

import numpy as np

from wyps._engine.bots.evaluation import Network
from wyps._engine.bots.self_play import Lessons

_HIDDEN = 64
_TURNS_A_STEP = 96
# How much of an error is forgiven if all the moves of a turn share it.
_SHARED_ERROR_FORGIVEN = 0.8


def fit(lessons: Lessons, seed: int, steps: int = 6000) -> Network:
    """By Adam, on the cross-entropy between the network's chances of winning and the targets'."""
    random = np.random.default_rng(seed)
    features, targets = lessons
    mean, spread = features.mean(axis=(0, 1)), features.std(axis=(0, 1)) + 1e-3
    inputs = (features - mean) / spread
    shapes = [(len(mean), _HIDDEN), (_HIDDEN,), (_HIDDEN,), (1,)]
    weights = [random.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
    momenta, energies = ([np.zeros_like(array) for array in weights] for _ in range(2))
    for step in range(1, steps + 1):
        turns = random.integers(len(inputs), size=_TURNS_A_STEP)
        batch = inputs[turns].reshape(-1, len(mean))
        inner = np.maximum(batch @ weights[0] + weights[1], 0)
        errors = np.tanh(inner @ weights[2] + weights[3]).reshape(len(turns), -1) - targets[turns]
        errors -= _SHARED_ERROR_FORGIVEN * errors.mean(axis=1, keepdims=True)
        error = errors.ravel() / errors.size
        back = np.outer(error, weights[2]) * (inner > 0)
        slopes = (batch.T @ back, back.sum(axis=0), inner.T @ error, error.sum(keepdims=True))
        rate = 0.005 * (1 - step / steps) * min(1, step / 200)
        for array, slope, momentum, energy in zip(weights, slopes, momenta, energies, strict=True):
            momentum += 0.1 * (slope - momentum)
            energy += 0.01 * (slope * slope - energy)
            array -= rate * (momentum / (np.sqrt(energy) + 1e-8) + 0.2 * array)
    # The scaling of the inputs is folded into the first layer.
    hidden = weights[0] / spread[:, None]
    return Network(hidden, weights[1] - mean @ hidden, weights[2], weights[3])
