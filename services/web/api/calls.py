"""Routes for calling the director to a game."""

from collections.abc import Callable
from typing import Any

from marshmallow import Schema, fields

from wyps._services.competitions.calls import commands as calls
from wyps._services.competitions.calls import queries
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.core.backend import Transaction
from wyps._services.web.http.context import backend
from wyps._services.web.http.fields import Time, about, text
from wyps._services.web.http.routes import STATE_CONFLICT, Routes

route = Routes("calls", "Calling a tournament's directors to a game.")

OpenCalls = dict[str, list[queries.Call]]


class NewCallSchema(Schema):
    game = fields.String(required=True)
    message = text(1000, load_default=None, metadata=about("Only the directors can read it."))


class CallSchema(NewCallSchema):
    id = fields.Integer(required=True)
    tournament = fields.String(required=True)
    player = fields.String(required=True)
    created_at = Time(required=True)


class CallsSchema(Schema):
    items = fields.List(fields.Nested(CallSchema), required=True)


def _calls_after(
    caller: str, id: str, change: Callable[[Transaction, Tournament], None] | None = None
) -> OpenCalls:
    def apply(transaction: Transaction) -> OpenCalls:
        tournament = TOURNAMENTS.load(transaction.begin(), id).state
        if change:
            change(transaction, tournament)
        return {"items": queries.open_calls(transaction.begin(), id, caller)}

    return backend().transact(apply)


@route("GET /tournaments/<id>/calls", CallsSchema, signed_in=True)
def list_calls(caller: str, id: str) -> OpenCalls:
    """List the open calls, oldest first: all of them for a director, and otherwise your own."""
    return _calls_after(caller, id)


@route("GET /leagues/<id>/calls", CallsSchema, signed_in=True)
def list_league_calls(caller: str, id: str) -> OpenCalls:
    """List the open calls in all of a league's divisions, in the same way."""
    with backend().connection() as connection:
        return {"items": queries.open_calls_in_league(connection, id, caller)}


@route(
    "POST /tournaments/<id>/calls",
    CallsSchema,
    status=201,
    body=NewCallSchema,
    signed_in=True,
    also=STATE_CONFLICT,
)
def call_director(caller: str, id: str, body: dict[str, Any]) -> OpenCalls:
    """Call the directors to your game. They get a notice. The clocks go on."""
    return _calls_after(caller, id, lambda t, state: calls.call(t, state, caller, **body))


@route(
    "DELETE /tournaments/<id>/calls/<int:number>", CallsSchema, signed_in=True, also=STATE_CONFLICT
)
def close_call(caller: str, id: str, number: int) -> OpenCalls:
    """Close a call that has been dealt with, or take back your own."""
    return _calls_after(caller, id, lambda t, state: calls.close(t.begin(), state, caller, number))
