"""Routes for reviews and the analysis board."""

import random
from collections import Counter
from typing import Any

from wyps._engine.errors import IllegalMove, InvalidPosition
from wyps._engine.position import EMPTY, Position
from wyps._engine.symmetry import look_alike
from wyps._services.bots import questions
from wyps._services.core.backend import Transaction
from wyps._services.core.projection import Document
from wyps._services.core.refusals import Invalid, NotAllowed
from wyps._services.games import queries as games
from wyps._services.lexicons import queries as lexicons
from wyps._services.study import reviews
from wyps._services.web.http.context import backend
from wyps._services.web.http.routes import Routes
from wyps._services.web.limits.declared import HEAVY_WRITES, QUESTIONS
from wyps._services.web.schemas import coach as schemas

route = Routes("coach", "Reviews of finished games, and the analysis board.")


@route(
    "POST /games/<id>/review",
    schemas.ReviewSchema,
    signed_in=True,
    also={409: "The game is not over, or has no moves."},
    limits=[HEAVY_WRITES],
)
def ask_for_review(caller: str, id: str) -> Document:
    """Ask for a review. It is made once, when the workers have time."""

    def request(transaction: Transaction) -> Document:
        reviews.request(transaction, id)
        return reviews.read(transaction, id)

    return backend().transact(request)


@route("GET /games/<id>/review", schemas.ReviewSchema)
def get_review(id: str) -> Document:
    """Read a game's review: its chances, turning points and missed wins."""
    return backend().transact(lambda transaction: reviews.read(transaction, id))


@route("POST /positions", schemas.TriedSchema, body=schemas.TrialSchema)
def try_move(body: dict[str, Any]) -> Document:
    """Check a position, play a move in it if one is given, and draw at random. Nothing is kept."""
    position, move = _set_up(body), body["move"]
    if move is not None:
        try:
            move = position.check(move)
        except IllegalMove as error:
            raise Invalid(str(error)) from error
        position = position.play(move)
    position = position.refill("".join(random.sample(position.unseen, position.draws_due)))
    outcome = {"winner": position.winner, "reason": position.reason, "atari": position.atari}
    return {"position": position.to_json(), "move": move, **outcome}


@route(
    "POST /analysis",
    schemas.AnalysisSchema,
    body=schemas.SetUpSchema,
    signed_in=True,
    also={403: "A rated game stands at this position now.", 503: "No bot worker is free."},
    limits=[QUESTIONS, HEAVY_WRITES],
)
def analyse(caller: str, body: dict[str, Any]) -> Document:
    """Ask the engine for the best moves in a position."""
    position = _set_up(body)
    if position.winner:
        return {"chance": float(position.winner == "black"), "depth": 0, "moves": []}
    if not (position.rack or position.actions):
        raise Invalid("position: there is no move, since the rack is empty")
    with backend().connection() as connection:
        stones = len(position._letters) - position._letters.count(EMPTY)
        running = games.rated_positions(connection, position.size, stones)
        if any(look_alike(position, current) for current in running):
            raise NotAllowed("a rated game stands at this position now: ask when it has moved on")
    return questions.ask(backend(), "analysis", position)


def _set_up(body: dict[str, Any]) -> Position:
    given = body["position"]
    try:
        blank = Position.empty(given.get("variant"), given.get("size"))
        with backend().connection() as connection:
            lexicon = lexicons.chosen(connection, blank.variant, blank.size, body["lexicon"])
        position = Position.from_json(given, lexicon=lexicon)
    except InvalidPosition as error:
        raise Invalid(f"position: {error}") from error
    seen = Counter(position._letters.replace(EMPTY, "") + position._supply.stones)
    for stone in seen - Counter(lexicon.stones):
        raise Invalid(f"position: the game has only {lexicon.stones.count(stone)} of {stone}")
    return position
