"""What other people's bots may ask about a game."""

from dataclasses import dataclass
from typing import TypedDict

from wyps._engine.position import state_of
from wyps._services.bots import questions
from wyps._services.core.backend import Backend
from wyps._services.core.refusals import Invalid
from wyps._services.games import queries as games


class MoveFilter(TypedDict):
    max_length: int | None
    limit: int
    after: int


@dataclass(frozen=True)
class LegalMoves:
    ply: int
    count: int
    moves: list[str]
    next: int | None


def legal_moves(backend: Backend, id: str, filter: MoveFilter) -> LegalMoves:
    """A bot worker lists them, and no connection is held meanwhile."""
    with backend.connection() as connection:
        game = games.current(connection, id)
    try:
        state_of(game.position).lexicon.listed_length(filter["max_length"], on_server=True)
    except ValueError as error:
        raise Invalid(f"max_length: {error}") from error
    if game.status != "playing":
        return LegalMoves(game.ply, 0, [], None)
    found = questions.ask(backend, "moves", game.position, **filter)
    count, end = found["count"], filter["after"] + len(found["moves"])
    return LegalMoves(game.ply, count, found["moves"], end if end < count else None)
