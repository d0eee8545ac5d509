"""Routes for blocking players, and for choosing who can reach you."""

from typing import Any, get_args

from marshmallow import Schema, fields

from wyps._services.games import blocking
from wyps._services.players import blocks, preferences
from wyps._services.players import queries as players
from wyps._services.players.preferences import Challengers, Directors, Preferences, Writers
from wyps._services.web.http.context import backend
from wyps._services.web.http.fields import Time, about, one_of
from wyps._services.web.http.routes import Routes

route = Routes("protection", "Blocking players, and choosing who can reach you.")

Blocks = dict[str, list[blocks.Block]]


class BlockSchema(Schema):
    name = fields.String(required=True)
    created_at = Time(required=True)


class BlocksSchema(Schema):
    items = fields.List(fields.Nested(BlockSchema), required=True)


class PreferencesSchema(Schema):
    challenges = one_of(
        get_args(Challengers),
        metadata=about("`accounts` leaves out guests. `known` are those whom you have played."),
    )
    entries = one_of(
        get_args(Directors),
        metadata=about("`known` directed a finished tournament in which you played."),
    )
    messages = one_of(get_args(Writers))


@route("GET /me/blocks", BlocksSchema, signed_in=True)
def list_blocks(caller: str) -> Blocks:
    """List the players whom you have blocked."""
    with backend().connection() as connection:
        return {"items": blocks.listed(connection, caller)}


@route(
    "PUT /me/blocks/<name>",
    BlocksSchema,
    signed_in=True,
    also={409: "You have blocked too many.", 422: "That is you, or a house bot."},
)
def block_player(caller: str, name: str) -> Blocks:
    """Stop a player from challenging you, entering you and writing to you.

    Their waiting challenges are declined. A tournament can still pair you with them.
    """
    backend().transact(lambda t: blocking.block(t, caller, players.id_of(t.begin(), name)))
    return list_blocks(caller)


@route("DELETE /me/blocks/<name>", BlocksSchema, signed_in=True)
def unblock_player(caller: str, name: str) -> Blocks:
    """Take a block away."""
    with backend().connection() as connection:
        blocks.remove(connection, caller, players.id_of(connection, name))
    return list_blocks(caller)


@route("GET /me/preferences", PreferencesSchema, signed_in=True)
def get_preferences(caller: str) -> Preferences:
    """Read who may challenge you, enter you in a competition, and write to you."""
    with backend().connection() as connection:
        return preferences.of(connection, caller)


@route("PATCH /me/preferences", PreferencesSchema, body=PreferencesSchema, signed_in=True)
def change_preferences(caller: str, body: dict[str, Any]) -> Preferences:
    """Change any of them."""
    return backend().transact(lambda t: preferences.change(t.begin(), caller, **body))
