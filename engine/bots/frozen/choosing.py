"""A lower level's move: it notices some of its words, and misjudges them or looks ahead."""

from collections.abc import Callable

import numpy as np

from wyps._engine.bots.frozen.evaluation import options, shipped_network
from wyps._engine.bots.frozen.search import ROOT_WIDTH, Search
from wyps._engine.bots.levels import Level
from wyps._engine.bots.scene import Choices, Scene
from wyps._engine.bots.thought import ALTERNATIVES, Effort, Thought
from wyps._engine.kernels.outcomes import START
from wyps._engine.position import Position, state_of


def choose(
    position: Position,
    level: Level,
    random: np.random.Generator,
    should_stop: Callable[[int], bool],
    positions: int,
    room: int,
) -> Thought:
    longest = level.longest_word and min(
        level.longest_word, state_of(position).lexicon.listed_length(None)
    )
    scene = Scene(position, level.vocabulary, longest, room)
    network = shipped_network(scene.connection_wins)
    choices = _noticed(scene.choices(scene.start), level.attention, random)
    first = options(scene, scene.start, choices, network, ROOT_WIDTH)
    # Kept, since the search writes over the buffer that the placements are in.
    choices = Choices(first.choices.placements.copy(), first.choices.outcomes)
    if level.misjudgement:
        blur = random.normal(0, level.misjudgement, len(first.values))
        # A win or a loss that it has noticed is never mistaken for anything else.
        seeming = np.where(first.ends_game, 100 * first.values, first.values + blur)
        order, values, effort = np.argsort(-seeming), first.values, Effort(1, 1)
    else:
        order, values, effort = Search(scene, network, first, random).run(positions, should_stop)
    ranking = [(scene.move(choices, row), float(values[row])) for row in order[:ALTERNATIVES]]
    return Thought(ranking, effort)


def _noticed(choices: Choices, attention: float, random: np.random.Generator) -> Choices:
    """As with people, the longer a word, the likelier it is to be overlooked."""
    lengths = choices.placements[choices.outcomes[:, START]]
    chances = attention ** ((lengths - 1.0) / 3)
    return choices.only(np.flatnonzero(random.random(len(lengths)) < chances))
