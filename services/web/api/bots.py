"""Routes for other people's bots."""

from typing import Any

from flask import Response, current_app
from marshmallow import Schema, fields, validate

from wyps._engine.position import state_of
from wyps._services.bots import questions
from wyps._services.core.projection import Document
from wyps._services.core.refusals import Invalid
from wyps._services.games import queries as games
from wyps._services.web.http.context import backend, bearer_token
from wyps._services.web.http.fields import about
from wyps._services.web.http.routes import Routes
from wyps._services.web.limits.declared import QUESTIONS, STREAMS
from wyps._services.web.live.agendas import Agendas

route = Routes("bots", "For programs that play.")

MOST_MOVES = 100_000


class LegalMovesQuery(Schema):
    max_length = fields.Integer(
        load_default=None,
        validate=validate.Range(1, 136),
        metadata=about("Leave out longer words."),
    )
    limit = fields.Integer(load_default=MOST_MOVES, validate=validate.Range(1, MOST_MOVES))
    after = fields.Integer(
        load_default=0,
        validate=validate.Range(0, 10**9),
        metadata=about("The `next` of the page before."),
    )


class LegalMovesSchema(Schema):
    ply = fields.Integer(required=True, metadata=about("Send it with the move."))
    count = fields.Integer(required=True, metadata=about("On all pages together."))
    moves = fields.Raw(required=True, metadata={"type": "array", "items": {"type": "string"}})
    next = fields.Integer(required=True, allow_none=True, metadata=about("Null on the last page."))


@route(
    "GET /games/<id>/legal-moves",
    LegalMovesSchema,
    query=LegalMovesQuery,
    also={503: "No bot worker is free."},
    limits=[QUESTIONS],
)
def list_legal_moves(id: str, query: dict[str, Any]) -> Document:
    """List the legal moves, for a bot that has no engine. There are none unless play is on."""
    with backend().connection() as connection:
        game = games.current(connection, id)
    try:
        state_of(game.position).lexicon.listed_length(query["max_length"], on_server=True)
    except ValueError as error:
        raise Invalid(f"max_length: {error}") from error
    found: Document = {"count": 0, "moves": []}
    if game.status == "playing":
        found = questions.ask(backend(), "moves", game.position, **query)
    end = query["after"] + len(found["moves"])
    return {"ply": game.ply, **found, "next": end if end < found["count"] else None}


@route(
    "GET /me/stream",
    None,
    signed_in=True,
    responses={
        200: {
            "description": "Events named `challenge`, `turn` and `end`. `data` is the game.",
            "content": {"text/event-stream": {"schema": {"type": "string"}}},
        }
    },
    limits=[STREAMS],
)
def stream_account(caller: str) -> Response:
    """Follow your challenges and turns by server-sent events.

    It begins with all that is waiting for you, so after a break simply connect again.
    """
    agendas: Agendas = current_app.extensions["agendas"]
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return Response(
        agendas.frames(caller, bearer_token()), mimetype="text/event-stream", headers=headers
    )
