"""Choosing a move at a level. A bot is given the position alone: never the bag or its seed."""

from collections.abc import Callable
from math import inf

import numpy as np

from wyps._engine.bots.endings import endings
from wyps._engine.bots.frozen import choosing
from wyps._engine.bots.levels import LEVELS, Level
from wyps._engine.bots.networks import shipped_network
from wyps._engine.bots.scene import ROOM
from wyps._engine.bots.search import MOST_POSITIONS, Search, spelled
from wyps._engine.bots.thought import ALTERNATIVES, WIN, Effort, Thought
from wyps._engine.errors import IllegalMove
from wyps._engine.game import Game
from wyps._engine.kernels.tree import SUREST
from wyps._engine.lexicons.lexicon import Lexicon
from wyps._engine.notation import Move
from wyps._engine.position import Position, state_of
from wyps._engine.variants import VARIANTS
from wyps._engine.variants.modern import OwnRacks

_ROOM_A_SECOND = 4 << 20
_LEAST_ROOM = 64 << 10


def think(
    position: Position,
    level: Level,
    random: np.random.Generator,
    out_of_time: Callable[[], bool] = lambda: False,
    positions: int = MOST_POSITIONS,
    seconds: float = inf,
    is_hurried: Callable[[], bool] = lambda: False,
) -> Thought:
    """With a budget of `positions` and no clock, the same `random` gives the same move.

    `seconds` is about when `out_of_time` will say so. It keeps the first look at millions of moves
    short enough, since that cannot be interrupted. `is_hurried` stops the search too, but only
    once the level has made its least effort.
    """
    require_a_move(position)
    room = int(min(ROOM, max(_LEAST_ROOM, seconds * _ROOM_A_SECOND)))
    if actions := _called_for(position, level, random, room // 2):
        return Thought(actions, Effort(len(actions), 1))
    # With one rack of four every move is looked at, so that no win in one is missed.
    room = room if isinstance(state_of(position).supply, OwnRacks) else ROOM

    def should_stop(valued: int) -> bool:
        return out_of_time() or (is_hurried() and valued >= level.least_effort)

    return _placing(position, level, random, should_stop, positions, room)


def require_a_move(position: Position) -> None:
    if position.winner:
        raise IllegalMove(f"the game is over: {position.winner} has won")
    if not (position.rack or position.actions):
        raise IllegalMove("there is no move: the rack is empty")


def _called_for(
    position: Position, level: Level, random: np.random.Generator, room: int
) -> list[tuple[Move, float]]:
    """The moves that place nothing, if one wins or there are no others."""
    after = {action: position.play(action) for action in position.actions}
    if wins := [(action, WIN) for action in after if after[action].winner == position.to_move]:
        return wins
    if state_of(position).may_place and position.rack:
        return []

    def value(reply: Position) -> float:
        if reply.winner or not reply.rack:
            return -WIN if reply.winner else 0.0
        return -_placing(reply, level, random, lambda _: True, 1, room).value

    return sorted(((action, value(after[action])) for action in after), key=lambda pair: -pair[1])


def _placing(
    position: Position,
    level: Level,
    random: np.random.Generator,
    should_stop: Callable[[int], bool],
    positions: int,
    room: int,
) -> Thought:
    positions = max(1, min(positions, level.positions or positions))
    if not level.sees_board:
        return choosing.choose(position, level, random, should_stop, min(positions, 5000), room)
    search = Search(position, shipped_network(position.variant).weights, positions)
    # The search looks at a shortlist, so a win or a last escape is looked for among all moves.
    wins = endings(position, room, ALTERNATIVES).wins if search.is_win_in_reach() else []
    edges = search.run(random, lambda: bool(wins) or should_stop(search.effort.positions))
    ranking = [
        (spelled(position, edge["move"]), float(edge["value"])) for edge in edges[:ALTERNATIVES]
    ]
    if wins and ranking[0][1] < WIN:
        ranking[:0] = [(move, WIN) for move in wins]
    elif ranking[0][1] == -WIN:
        ranking[:0] = [(move, -SUREST) for move in endings(position, room, 1).escapes]
    return Thought(ranking[:ALTERNATIVES], search.effort)


def warm_up(lexicon: Lexicon | None = None) -> None:
    """Compile the kernels and build the tries, so that no game waits for them."""
    games = [Game.new(name, seed=0) for name in VARIANTS]
    for game in [Game.new(seed=0, lexicon=lexicon)] if lexicon else games:
        for level in LEVELS.values():
            random = np.random.default_rng(0)
            game.play(think(game.position, level, random, positions=3, seconds=0).move)
