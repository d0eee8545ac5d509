"""Routes for reviews and the analysis board."""

from typing import Any

from wyps._engine.position import Position
from wyps._services.study import analysis, commands, queries
from wyps._services.web.http.context import backend
from wyps._services.web.http.routes import Routes
from wyps._services.web.limits.declared import HEAVY_WRITES, QUESTIONS
from wyps._services.web.schemas import coach as schemas

route = Routes("coach", "Reviews of finished games, and the analysis board.")


@route(
    "POST /games/<id>/review",
    schemas.ReviewSchema,
    signed_in=True,
    also={409: "The game is not over, or has no moves.", 503: "Too many reviews are waiting."},
    limits=[HEAVY_WRITES],
)
def ask_for_review(caller: str, id: str) -> queries.Review:
    """Ask for a review. It is made once, in a share of the bot workers' time."""

    backend().transact(lambda transaction: commands.request_review(transaction, id))
    return get_review(id)


@route("GET /games/<id>/review", schemas.ReviewSchema)
def get_review(id: str) -> queries.Review:
    """Read a game's review: its chances, turning points and missed wins."""
    with backend().connection() as connection:
        return queries.review(connection, id)


@route("POST /positions", schemas.TriedSchema, body=schemas.TrialSchema)
def try_move(body: dict[str, Any]) -> analysis.Tried:
    """Check a position, play a move in it if one is given, and draw at random. Nothing is kept."""
    return analysis.try_move(_set_up(body), body["move"])


@route(
    "POST /analysis",
    schemas.AnalysisSchema,
    body=schemas.SetUpSchema,
    signed_in=True,
    also={403: "A rated or tournament game stands here now.", 503: "No bot worker is free."},
    limits=[QUESTIONS, HEAVY_WRITES],
)
def analyse(caller: str, body: dict[str, Any]) -> analysis.Analysis:
    """Ask the engine for the best moves in a position."""
    return analysis.analyse(backend(), _set_up(body))


def _set_up(body: dict[str, Any]) -> Position:
    with backend().connection() as connection:
        return analysis.set_up(connection, body["position"], body["lexicon"])
