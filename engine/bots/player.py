"""Choosing a move at a level. A bot is given the position alone: never the bag or its seed."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.bots.evaluation import options, shipped_network
from engine.bots.levels import LEVELS, Level
from engine.bots.scene import Choices, Scene
from engine.bots.search import MOST_POSITIONS, ROOT_WIDTH, Effort, Search
from engine.errors import IllegalMove
from engine.game import Game
from engine.kernels.outcomes import START
from engine.notation import Move
from engine.position import Position
from engine.variants import VARIANTS


@dataclass(frozen=True)
class Thought:
    move: Move
    effort: Effort


def think(
    position: Position,
    level: Level,
    random: np.random.Generator,
    out_of_time: Callable[[], bool] = lambda: False,
    positions: int = MOST_POSITIONS,
) -> Thought:
    """With a budget of `positions` and no clock, the same `random` gives the same move."""
    require_a_move(position)
    longest = level.longest_word and min(level.longest_word, position._lexicon.listed_length(None))
    scene = Scene(position, level.vocabulary, longest)
    network = shipped_network(scene.ends_when_full)
    choices = _noticed(scene.choices(scene.start), level.attention, random)
    first = options(scene, scene.start, choices, network, ROOT_WIDTH)
    # Kept, since the search writes over the buffer that the placements are in.
    choices = Choices(first.choices.placements.copy(), first.choices.outcomes)
    if level.misjudgement and not first.ends_game[0]:
        blurred = first.values + random.normal(0, level.misjudgement, len(first.values))
        return Thought(scene.move(choices, int(np.argmax(blurred))), Effort(1, 1))
    budget = min(positions, level.positions or positions)
    choice, effort = Search(scene, network, first, random).run(budget, out_of_time)
    return Thought(scene.move(choices, choice), effort)


def require_a_move(position: Position) -> None:
    if position.winner:
        raise IllegalMove(f"the game is over: {position.winner} has won")
    if not position.rack:
        raise IllegalMove("there is no move: the rack is empty")


def _noticed(choices: Choices, attention: float, random: np.random.Generator) -> Choices:
    """As with people, the longer a word, the likelier it is to be overlooked."""
    lengths = choices.placements[choices.outcomes[:, START]]
    chances = attention ** ((lengths - 1.0) / 3)
    return choices.only(np.flatnonzero(random.random(len(lengths)) < chances))


def warm_up() -> None:
    """Compile the kernels and build the tries, so that no game waits for them."""
    for variant in VARIANTS.values():
        position = Game.new(variant.name, variant.sizes[0], seed=0).position
        for level in LEVELS.values():
            position.check(think(position, level, np.random.default_rng(0), positions=3).move)
