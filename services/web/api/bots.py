"""Routes for other people's bots."""

from flask import Response
from marshmallow import Schema, fields, validate

from wyps._services.bots import queries
from wyps._services.web.http.context import backend, bearer_token, event_stream
from wyps._services.web.http.fields import about
from wyps._services.web.http.routes import Routes
from wyps._services.web.limits.declared import QUESTIONS, STREAMS
from wyps._services.web.live import agendas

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
def list_legal_moves(id: str, query: queries.MoveFilter) -> queries.LegalMoves:
    """List the legal moves, for a bot that has no engine. There are none unless play is on."""
    return queries.legal_moves(backend(), id, query)


@route(
    "GET /me/stream",
    None,
    signed_in=True,
    responses={
        200: {
            "description": "Events named `challenge`, `start`, `turn` and `end`, with the game.",
            "content": {"text/event-stream": {"schema": {"type": "string"}}},
        }
    },
    limits=[STREAMS],
)
def stream_account(caller: str) -> Response:
    """Follow your challenges, the start of your games and your turns by server-sent events.

    It begins with all that is waiting for you, so after a break simply connect again.
    """
    with event_stream() as stream:
        agendas.follow(stream, caller, bearer_token())
        return stream.response()
