"""The weights of the network that sees the board: new, shipped, or in a file of `wyps fit`."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Self

import numpy as np

from wyps._engine.kernels.features import CHEAPEST, TOTALS
from wyps._engine.kernels.network import (
    DIRECT_ROW,
    FILL,
    LAYERS,
    MOST_LAYERS,
    OFFSETS,
    SINGLE_ROWS,
    TURN,
    Weights,
)
from wyps._engine.kernels.records import blank, layout
from wyps._engine.kernels.vectors import WIDTH

_LAYERS = 2
# These differ from it only in their words, which the network knows through the lexicon.
_BORROWED = {"arithmetic": "standard", "prime": "standard"}


@dataclass(frozen=True)
class Network:
    weights: Weights
    variant: str
    # The self-play in this variant that it has learned from.
    generations: int = 0
    games: int = 0

    @classmethod
    def untaught(cls, variant: str) -> Self:
        """It likes every stone, and a cheaper connection than the opponent's."""
        weights = aligned(np.zeros((LAYERS + 2 * WIDTH * _LAYERS, WIDTH), dtype=np.float32))
        weights[OFFSETS, [FILL, TURN]] = 1
        weights[DIRECT_ROW, [CHEAPEST, TOTALS + CHEAPEST]] = -0.1, 0.1
        return cls(weights, variant)

    @property
    def is_untaught(self) -> bool:
        return not self.weights[SINGLE_ROWS:].any()

    def to_json(self) -> str:
        rows = [[float(f"{weight:.4g}") for weight in row] for row in self.weights.tolist()]
        return json.dumps(vars(self) | {"weights": rows}, separators=(",", ":")) + "\n"

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Raises ValueError if this is no such network."""
        try:
            fields = json.loads(text)
            weights = np.array(fields["weights"], dtype=np.float32)
            counts = int(fields["generations"]), int(fields["games"])
            variant = str(fields["variant"])
        except (KeyError, TypeError, OverflowError, RecursionError) as error:
            raise ValueError("it lacks a network's fields") from error
        shapes = [(LAYERS + 2 * WIDTH * layers, WIDTH) for layers in range(MOST_LAYERS + 1)]
        if weights.shape not in shapes or not np.isfinite(weights).all() or min(counts) < 0:
            raise ValueError("its weights do not fit the network")
        return cls(aligned(weights), variant, *counts)


def aligned(weights: Weights) -> Weights:
    copy: Weights = blank(layout(rows=("f4", weights.shape)))["rows"]
    copy[:] = weights
    return copy


@cache
def shipped_network(variant: str) -> Network:
    name = _BORROWED.get(variant, variant)
    return Network.from_json((files(__package__) / "data" / f"{name}.json").read_bytes())
