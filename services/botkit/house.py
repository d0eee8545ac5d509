"""The house bots' judgement, for other people's programs. All of this is public in `wyps`."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from wyps._engine.bots import player
from wyps._engine.bots.levels import LEVELS
from wyps._engine.bots.search import MOST_POSITIONS
from wyps._engine.errors import either, quoted
from wyps._engine.game import Game
from wyps._engine.notation import Move
from wyps._engine.position import Position
from wyps._services.bots.timing import Timer


@dataclass(frozen=True)
class Thought:
    """A value is for the player to move: from -1, lost, to 1, won."""

    move: Move
    value: float
    # The next best moves, each with its value.
    alternatives: tuple[tuple[Move, float], ...]
    # The positions that it valued.
    effort: int


def think(
    position: Position,
    level: str = "champion",
    *,
    seconds: float | None = None,
    positions: int | None = None,
    seed: int | None = None,
) -> Thought:
    """A house bot's move. It stops at either limit, and given neither, after a second.

    With only `positions`, the same `seed` gives the same move.
    """
    if level not in LEVELS:
        raise ValueError(f"the level must be {either(LEVELS)}, not {quoted(level)}")
    if seconds is not None and not seconds > 0:
        raise ValueError(f"seconds must be more than 0, not {seconds}")
    if positions is not None and positions < 1:
        raise ValueError(f"positions must be at least 1, not {positions}")
    _warm_up(position.variant, level)
    timer = Timer(seconds or (math.inf if positions else 1.0))
    budget = int(positions or MOST_POSITIONS)
    random = np.random.default_rng(seed)
    thought = player.think(position, LEVELS[level], random, timer, budget, timer.seconds)
    return Thought(
        thought.move, thought.value, tuple(thought.ranking[1:]), thought.effort.positions
    )


def evaluate(position: Position) -> float:
    """The champion's value of its best move, with no look at a reply: from -1 to 1."""
    if position.winner:
        return 1.0 if position.winner == position.to_move else -1.0
    return think(position, positions=1, seed=0).value


@cache
def _warm_up(variant: str, level: str) -> None:
    """So that loading the kernels does not use up the first move's time."""
    position = Game.new(variant, seed=0).position
    player.think(position, LEVELS[level], np.random.default_rng(0), positions=3, seconds=0)
