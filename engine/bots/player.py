"""Choosing a move at a level. A bot is given the position alone: never the bag or its seed."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

import numpy as np

from wyps._engine.bots.evaluation import WIN, options, shipped_network
from wyps._engine.bots.levels import LEVELS, Level
from wyps._engine.bots.scene import ROOM, Choices, Scene
from wyps._engine.bots.search import MOST_POSITIONS, ROOT_WIDTH, Effort, Search
from wyps._engine.errors import IllegalMove
from wyps._engine.game import Game
from wyps._engine.kernels.outcomes import START
from wyps._engine.lexicons.lexicon import Lexicon
from wyps._engine.notation import Move
from wyps._engine.position import Position, state_of
from wyps._engine.variants import VARIANTS
from wyps._engine.variants.modern import OwnRacks

_ALTERNATIVES = 3
_ROOM_A_SECOND = 4 << 20
_LEAST_ROOM = 64 << 10


@dataclass(frozen=True)
class Thought:
    # The move, then the next best, each with its value to the mover: from -1, lost, to 1, won.
    ranking: list[tuple[Move, float]]
    effort: Effort

    @property
    def move(self) -> Move:
        return self.ranking[0][0]

    @property
    def value(self) -> float:
        return self.ranking[0][1]


def think(
    position: Position,
    level: Level,
    random: np.random.Generator,
    out_of_time: Callable[[], bool] = lambda: False,
    positions: int = MOST_POSITIONS,
    seconds: float = inf,
) -> Thought:
    """With a budget of `positions` and no clock, the same `random` gives the same move.

    `seconds` is about when `out_of_time` will say so. It keeps the first look at millions of moves
    short enough, since that cannot be interrupted.
    """
    require_a_move(position)
    room = int(min(ROOM, max(_LEAST_ROOM, seconds * _ROOM_A_SECOND)))
    if actions := _called_for(position, level, random, room // 2):
        return Thought(actions, Effort(len(actions), 1))
    # With one rack of four every move is looked at, so that no win in one is missed.
    room = room if isinstance(state_of(position).supply, OwnRacks) else ROOM
    return _placing(position, level, random, out_of_time, positions, room)


def require_a_move(position: Position) -> None:
    if position.winner:
        raise IllegalMove(f"the game is over: {position.winner} has won")
    if not (position.rack or position.actions):
        raise IllegalMove("there is no move: the rack is empty")


def _called_for(
    position: Position, level: Level, random: np.random.Generator, room: int
) -> list[tuple[Move, float]]:
    """The moves that place nothing, if one wins or there are no others. In a race, giving up a
    turn for a better rack does not pay."""
    after = {action: position.play(action) for action in position.actions}
    if wins := [(action, WIN) for action in after if after[action].winner == position.to_move]:
        return wins
    if state_of(position).may_place and position.rack:
        return []

    def value(reply: Position) -> float:
        if reply.winner or not reply.rack:
            return -WIN if reply.winner else 0.0
        return -_placing(reply, level, random, lambda: True, 1, room).value

    return sorted(((action, value(after[action])) for action in after), key=lambda pair: -pair[1])


def _placing(
    position: Position,
    level: Level,
    random: np.random.Generator,
    out_of_time: Callable[[], bool],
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
        budget = min(positions, level.positions or positions)
        order, values, effort = Search(scene, network, first, random).run(budget, out_of_time)
    ranking = [(scene.move(choices, row), float(values[row])) for row in order[:_ALTERNATIVES]]
    return Thought(ranking, effort)


def _noticed(choices: Choices, attention: float, random: np.random.Generator) -> Choices:
    """As with people, the longer a word, the likelier it is to be overlooked."""
    lengths = choices.placements[choices.outcomes[:, START]]
    chances = attention ** ((lengths - 1.0) / 3)
    return choices.only(np.flatnonzero(random.random(len(lengths)) < chances))


def warm_up(lexicon: Lexicon | None = None) -> None:
    """Compile the kernels and build the tries, so that no game waits for them."""
    games = [Game.new(name, seed=0) for name in VARIANTS]
    for game in [Game.new(seed=0, lexicon=lexicon)] if lexicon else games:
        for level in LEVELS.values():
            random = np.random.default_rng(0)
            game.play(think(game.position, level, random, positions=3, seconds=0).move)
