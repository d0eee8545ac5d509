"""Valuing a position's moves without looking ahead, from -1 for a loss to 1 for a win."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple, Self

import numpy as np

from wyps._engine.bots.endings import Flags, ends_game
from wyps._engine.bots.scene import Choices, Scene, Spot, price_table, stones_of
from wyps._engine.bots.thought import WIN
from wyps._engine.kernels import outcomes
from wyps._engine.kernels.layout import Bytes, Integers
from wyps._engine.kernels.outcomes import GAINED, SPENT, Floats
from wyps._engine.lexicons.lexicon import Lexicon

# The network is never quite sure, so that a real win always comes first.
_SUREST = 0.95


@dataclass(frozen=True)
class Network:
    """One hidden layer."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def __call__(self, features: Floats) -> Floats:
        inner = np.maximum(features @ self.hidden + self.hidden_bias, 0)
        return np.asarray(_SUREST * np.tanh(inner @ self.output + self.output_bias))

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(
            **{name: np.array(rows, dtype=np.float32) for name, rows in json.loads(text).items()}
        )


# By when a connection wins, the variant whose self-play the network was fitted to.
_FITTED_TO = {"at once": "standard", "on the full board": "full-board", "after a reply": "modern"}


@cache
def shipped_network(connection_wins: str) -> Network:
    name = _FITTED_TO[connection_wins]
    return Network.from_json((files(__package__) / "data" / f"{name}.json").read_text())


class Options(NamedTuple):
    """The most promising moves, best first, with the boards that they lead to."""

    choices: Choices
    values: Floats
    letters: Bytes
    owners: Bytes
    used: Integers
    ends_game: Flags


@cache
def _views(lexicon: Lexicon) -> list[tuple[Bytes, int]]:
    """Prices for a route, each with its fragility: a rare letter is harder to turn; nothing can be
    turned; a chain with no second way round is easily cut; anything can be turned."""
    hardness = np.digitize(stones_of(lexicon).commonness, [9, 5, 3]).astype(np.uint8)
    return [
        (price_table(2, 0, 4 + hardness), 0),
        (price_table(2, 0, 16), 0),
        (price_table(2, 0, 4 + hardness), 1),
        (price_table(2, 0, 2), 0),
    ]


def options(scene: Scene, spot: Spot, choices: Choices, network: Network, width: int) -> Options:
    """Every outcome gets a rough value, and the best `width` get the network's."""
    views = _views(scene.lexicon)
    prices, rows = scene.prices(spot, choices, *views[0]), choices.outcomes
    is_last = ends_game(scene, spot, rows, prices)
    result = np.where(prices[:, 0] == 0, WIN, -WIN) * is_last
    lead = prices[:, 1] - prices[:, 0]
    rough = lead + 0.5 * rows[:, GAINED] + 0.02 * rows[:, SPENT] + 1000 * result
    best = np.argpartition(-rough, width)[:width] if len(rough) > width else np.arange(len(rough))

    choices = choices.only(best)
    letters, owners, used = scene.successors(spot, choices)
    tables_of_stones = (scene.rack_size, scene.geometry.centrality, scene.stones.qualities)
    described = outcomes.describe(owners, used, spot.queue, *tables_of_stones)
    if spot.theirs is not None:
        theirs = outcomes.describe(owners, 0 * used, spot.theirs, *tables_of_stones)
        described = np.concatenate((described, theirs[:, -outcomes.RACK_FEATURES :]), axis=1)
    others = (scene.prices(spot, choices, *view) for view in views[1:])
    size = np.full((len(best), 1), scene.size)
    features = np.concatenate((prices[best], *others, described, size), axis=1, dtype=np.float32)
    values = np.where(is_last[best], result[best], network(features)).astype(np.float32)
    order = np.argsort(-values, kind="stable")
    return Options(
        choices.only(order),
        values[order],
        letters[order],
        owners[order],
        used[order],
        is_last[best][order],
    )
