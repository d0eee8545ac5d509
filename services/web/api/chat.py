"""Routes for what a game's two players write to each other."""

from marshmallow import Schema, fields

from wyps._services.core.backend import Transaction
from wyps._services.games import queries as games
from wyps._services.games.chat import commands as chat
from wyps._services.games.chat import queries
from wyps._services.moderation import queue
from wyps._services.players import roles
from wyps._services.web.http.context import backend, id_for_new
from wyps._services.web.http.fields import Time, about, text
from wyps._services.web.http.routes import IDEMPOTENCY_KEY, STATE_CONFLICT, Routes
from wyps._services.web.limits.declared import MESSAGES

route = Routes("messages", "What a game's two players write to each other.")

Messages = dict[str, list[queries.Message]]


class NewMessageSchema(Schema):
    text = text(chat.LONGEST, required=True)


class MessageSchema(Schema):
    id = fields.String(required=True)
    by = fields.String(required=True)
    text = fields.String(required=True)
    hidden = fields.Boolean(required=True, metadata=about("By a moderator."))
    created_at = Time(required=True)


class MessagesSchema(Schema):
    items = fields.List(fields.Nested(MessageSchema), required=True)


@route(
    "GET /games/<id>/messages",
    MessagesSchema,
    signed_in=True,
    also={403: "The caller is not playing in this game."},
)
def list_messages(caller: str, id: str) -> Messages:
    """List them, oldest first. A moderator can too, once a player has reported the game or one."""
    with backend().connection() as connection:
        game = games.current(connection, id)
        is_judging = not game.colour_of(caller) and roles.is_moderator(connection, caller)
        if is_judging and queue.is_game_reported(connection, caller, game):
            return {"items": queries.listed(connection, game.id, hidden_too=True)}
        queries.opponent_of(game, caller)
        return {"items": queries.listed(connection, game.id)}


@route(
    "POST /games/<id>/messages",
    MessagesSchema,
    status=201,
    body=NewMessageSchema,
    signed_in=True,
    also=STATE_CONFLICT,
    limits=[MESSAGES],
    parameters=[IDEMPOTENCY_KEY],
)
def write_message(caller: str, id: str, body: dict[str, str]) -> Messages:
    """Write to your opponent, from the game's start until a week after its end."""
    message = id_for_new(caller)

    def write(transaction: Transaction) -> Messages:
        game = games.current(transaction.begin(), id)
        chat.write(transaction, message, game, caller, body["text"])
        return {"items": queries.listed(transaction.begin(), game.id)}

    return backend().transact(write)
