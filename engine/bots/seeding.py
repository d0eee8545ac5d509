"""Randomness that a text repeats exactly, on any machine."""

from hashlib import sha256

import numpy as np


def generator_from(seed: str) -> np.random.Generator:
    return np.random.default_rng(list(sha256(seed.encode()).digest()))
