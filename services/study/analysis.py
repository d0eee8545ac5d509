"""The analysis board: setting up a position, trying a move in it, and asking the engine."""

import random
from collections import Counter
from dataclasses import dataclass
from typing import Any

import msgspec

from wyps._engine.board import Colour
from wyps._engine.errors import IllegalMove, InvalidPosition
from wyps._engine.position import Position, state_of
from wyps._engine.symmetry import look_alike
from wyps._events.connection import Connection
from wyps._services.bots import questions
from wyps._services.core.backend import Backend
from wyps._services.core.refusals import Invalid, NotAllowed
from wyps._services.games import queries as games
from wyps._services.lexicons import queries as lexicons


@dataclass(frozen=True)
class Tried:
    position: dict[str, Any]
    move: str | None
    winner: Colour | None
    reason: str | None
    atari: Colour | None


@dataclass(frozen=True)
class Candidate:
    move: str
    chance: float


@dataclass(frozen=True)
class Analysis:
    """Each chance is Black's."""

    chance: float
    depth: int
    moves: list[Candidate]


def set_up(connection: Connection, given: dict[str, Any], lexicon_name: str | None) -> Position:
    # Whatever these are, the engine says what is wrong with them.
    variant: Any = given.get("variant")
    size: Any = given.get("size")
    try:
        blank = Position.empty(variant, size)
        lexicon = lexicons.chosen(connection, blank.variant, blank.size, lexicon_name)
        position = Position.from_json(given, lexicon=lexicon)
    except InvalidPosition as error:
        raise Invalid(f"position: {error}") from error
    seen = Counter(state_of(position).stones_in_view)
    for stone in seen - Counter(lexicon.stones):
        raise Invalid(f"position: the game has only {lexicon.stones.count(stone)} of {stone}")
    return position


def try_move(position: Position, move: str | None) -> Tried:
    """Play the move, if there is one, and draw at random."""
    if move is not None:
        try:
            move = position.check(move)
        except IllegalMove as error:
            raise Invalid(str(error)) from error
        position = position.play(move)
    position = position.refill("".join(random.sample(position.unseen, position.draws_due)))
    return Tried(position.to_json(), move, position.winner, position.reason, position.atari)


def analyse(backend: Backend, position: Position) -> Analysis:
    if position.winner:
        return Analysis(float(position.winner == "black"), 0, [])
    if not (position.rack or position.actions):
        raise Invalid("position: there is no move, since the rack is empty")
    with backend.connection() as connection:
        running = games.rated_positions(
            connection, position.size, state_of(position).stones_on_board
        )
        if any(look_alike(position, current) for current in running):
            raise NotAllowed("a rated game stands at this position now: ask when it has moved on")
    return msgspec.convert(questions.ask(backend, "analysis", position), Analysis)
