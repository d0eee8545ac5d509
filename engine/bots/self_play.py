"""Games that the network plays against itself, and what they teach it."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from wyps._engine.bots.search import Search, Settings
from wyps._engine.kernels.layout import Bytes
from wyps._engine.kernels.learning import LESSON, MOVES_TAUGHT
from wyps._engine.kernels.network import Weights
from wyps._engine.kernels.practice import practise
from wyps._engine.kernels.records import Records
from wyps._engine.kernels.tree import ROOT
from wyps._engine.kernels.vectors import WIDTH
from wyps._engine.position import Position

_SETTINGS = Settings(listed=(96, 48), kept=(MOVES_TAUGHT, 6), valued=(MOVES_TAUGHT, 6))


class Lessons(NamedTuple):
    """By position, on one size of board."""

    features: Bytes
    targets: Records

    @classmethod
    def joined(cls, parts: Iterable["Lessons"]) -> "Lessons":
        features, targets = zip(*parts, strict=True)
        return cls(np.concatenate(features), np.concatenate(targets, dtype=LESSON))


def self_play(
    variant: str, size: int, weights: Weights, positions: int, seeds: Iterable[int]
) -> Lessons:
    """A game for each seed, in which each move has a budget of `positions`."""
    search = Search(Position.empty(variant, size), weights, positions, _SETTINGS)
    start, cells = search.root.copy(), int(search.rules["cells"])
    room = Lessons(np.zeros((2 * cells, cells + 1, WIDTH), np.uint8), np.zeros(2 * cells, LESSON))
    games = []
    for seed in seeds:
        search.nodes[ROOT] = start
        turns = practise(*search.arguments, _SETTINGS.caution, seed, *room)
        games.append(Lessons(room.features[:turns].copy(), room.targets[:turns].copy()))
    return Lessons.joined(games)
