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

LONGEST_LINE = 400


@dataclass(frozen=True)
class Tried:
    position: dict[str, Any]
    move: str | None
    drawn: str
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
    return step(position, move)[1]


def step(position: Position, move: str | None, drawn: str | None = None) -> tuple[Position, Tried]:
    """Play the move, if there is one. Then draw these stones, or else some at random."""
    try:
        if move is not None:
            move = position.check(move)
            position = position.play(move)
        if drawn is None:
            drawn = "".join(random.sample(position.unseen, position.draws_due))
        position = position.refill(drawn)
    except (IllegalMove, InvalidPosition) as error:
        raise Invalid(str(error)) from error
    return position, reached(position, move, drawn)


def reached(position: Position, move: str | None, drawn: str = "") -> Tried:
    return Tried(position.to_json(), move, drawn, position.winner, position.reason, position.atari)


def line_from(position: Position, written: str) -> list[Tried]:
    """Moves between commas, each with a dot and the stones drawn after it: `AT:a1-a2.EN,pass`."""
    moves = written.split(",") if written else []
    if len(moves) > LONGEST_LINE:
        raise Invalid(f"moves: a line can have at most {LONGEST_LINE}")
    line = []
    for number, text in enumerate(moves, 1):
        move, _, drawn = text.partition(".")
        try:
            position, tried = step(position, move, drawn.upper() or None)
        except Invalid as error:
            raise Invalid(f"move {number} of this line cannot be played: {error}") from None
        line.append(tried)
    return line


def analyse(backend: Backend, position: Position) -> Analysis:
    if position.winner:
        return Analysis(float(position.winner == "black"), 0, [])
    if not (position.rack or position.actions):
        raise Invalid("position: there is no move, since the rack is empty")
    with backend.connection() as connection:
        stones = state_of(position).stones_on_board
        for game in games.with_a_stake(connection, position.size, stones):
            if look_alike(position, game.position):
                kind = "rated" if game.terms.rated else "tournament"
                raise NotAllowed(
                    f"a {kind} game stands at this position now: ask when it has moved on"
                )
    return msgspec.convert(questions.ask(backend, "analysis", position), Analysis)
