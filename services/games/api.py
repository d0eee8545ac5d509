"""Routes for games."""

import secrets
from collections.abc import Callable
from typing import Any

import msgspec
from flask import Response, current_app, request

from engine.board import COLOURS
from services.core.backend import Transaction
from services.core.paging import Page
from services.core.projection import Document
from services.core.refusals import Malformed
from services.core.streams import Replayed
from services.games import commands, decide, projection, schemas
from services.games.live import LiveGames
from services.games.projection import PROJECTION
from services.games.record import record_of
from services.games.state import Game
from services.http.context import backend, context, id_for_new
from services.http.fields import page_schema
from services.http.routes import IDEMPOTENCY_KEY, NOT_NOW, Routes
from services.players import commands as players

route = Routes("games", "Challenges, moves and records.")

_GAME_SCHEMA = schemas.GameSchema()


def as_json(game: Document) -> str:
    return msgspec.json.encode(_GAME_SCHEMA.dump(game)).decode()


def _shown(game: Replayed[Game]) -> Document:
    with backend().connection() as connection:
        return projection.named(connection, [PROJECTION.document(game)])[0]


def _act(
    command: Callable[[Transaction, str, str], Replayed[Game]], id: str, caller: str
) -> Document:
    return _shown(backend().transact(lambda transaction: command(transaction, id, caller)))


@route(
    "POST /games",
    schemas.GameSchema,
    status=201,
    body=schemas.NewGameSchema,
    signed_in=True,
    parameters=[IDEMPOTENCY_KEY],
)
def create_game(caller: str, body: dict[str, Any]) -> Document:
    """Challenge a player, a house bot, or anyone.

    A game against a house bot starts at once. Any other is `invited` until it is accepted.
    """
    id = id_for_new(caller)
    colour = secrets.choice(COLOURS) if body["colour"] == "random" else body["colour"]

    def create(transaction: Transaction) -> Replayed[Game]:
        opponent = players.named_in(transaction.connection, body["opponent"])
        black, white = (caller, opponent) if colour == "black" else (opponent, caller)
        terms = decide.create(
            body["variant"],
            body["size"],
            black,
            white,
            rated=body["rated"],
            clock=body["clock"],
            creator=caller,
            vacation=body["vacation"],
            exchange=body["exchange"],
        )
        return commands.create(transaction, id, terms)

    return _shown(backend().transact(create))


@route("GET /games", page_schema(schemas.GameSchema), query=schemas.GamesQuery)
def list_games(query: dict[str, Any]) -> Page:
    """List games, newest first."""
    with backend().connection() as connection:
        return projection.search(connection, query)


@route("GET /games/<id>", schemas.GameSchema, query=schemas.PlyQuery)
def get_game(id: str, query: dict[str, Any]) -> Document:
    """Read a game, now or at an earlier ply."""
    with backend().connection() as connection:
        if "ply" in query:
            game = projection.at_ply(connection, id, query["ply"])
        else:
            game = PROJECTION.read(connection, id)
        return projection.named(connection, [game])[0]


@route("POST /games/<id>/accept", schemas.GameSchema, signed_in=True, also=NOT_NOW)
def accept_game(caller: str, id: str) -> Document:
    """Accept an invitation or an open challenge."""
    return _act(commands.accept, id, caller)


@route("POST /games/<id>/decline", schemas.GameSchema, signed_in=True, also=NOT_NOW)
def decline_game(caller: str, id: str) -> Document:
    """Decline an invitation."""
    return _act(commands.decline, id, caller)


@route("POST /games/<id>/cancel", schemas.GameSchema, signed_in=True, also=NOT_NOW)
def cancel_game(caller: str, id: str) -> Document:
    """Take back your challenge before it is accepted."""
    return _act(commands.cancel, id, caller)


@route("POST /games/<id>/resign", schemas.GameSchema, signed_in=True, also=NOT_NOW)
def resign_game(caller: str, id: str) -> Document:
    """Resign."""
    return _act(commands.resign, id, caller)


@route(
    "POST /games/<id>/moves",
    schemas.GameWithReceiptSchema,
    status=201,
    body=schemas.MoveSchema,
    signed_in=True,
    also={
        200: "This very move was stored already. The receipt is the same.",
        403: "It is not the caller's move.",
        409: "The ply is stale, or the game is over.",
        422: "The move is illegal, and `detail` says why.",
    },
)
def play_move(caller: str, id: str, body: dict[str, Any]) -> tuple[Document, int]:
    """Play a move. It is always safe to send it again."""
    outcome = backend().transact(
        lambda transaction: commands.play(transaction, id, caller, body["move"], body["ply"])
    )
    if outcome.event is None:
        raise decide.over(outcome.game.state)
    receipt = context().signer.receipt(outcome.event)
    return _shown(outcome.game) | {"receipt": receipt}, 201 if outcome.is_new else 200


@route("GET /games/<id>/record", schemas.RecordSchema)
def get_record(id: str) -> Document:
    """Download the game's events, signed by the server."""
    with backend().connection() as connection:
        return record_of(connection, id, context().signer)


@route(
    "GET /games/<id>/stream",
    None,
    also={204: "The game is over, and the caller has seen its end."},
    responses={
        200: {
            "description": "An event for each version: `id` is the version, `data` the game.",
            "content": {"text/event-stream": {"schema": {"type": "string"}}},
        }
    },
    parameters=[{"in": "header", "name": "Last-Event-ID", "schema": {"type": "integer"}}],
)
def stream_game(id: str) -> Response:
    """Follow a game by server-sent events, until it ends.

    It begins with the game as it stands, or with each version after `Last-Event-ID`.
    """
    last_seen = request.headers.get("Last-Event-ID", "").strip()
    if last_seen and not (last_seen.isascii() and last_seen.isdigit() and len(last_seen) < 10):
        raise Malformed("Last-Event-ID must be the id of an event: a version number")
    live: LiveGames = current_app.extensions["live_games"]
    feed = live.watch(id)
    latest = len(feed.frames)
    seen = int(last_seen) if last_seen and int(last_seen) <= latest else latest - 1
    if feed.is_over and seen == latest:
        response = Response(status=204)
    else:
        headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
        response = Response(live.frames(feed, seen), mimetype="text/event-stream", headers=headers)
    response.call_on_close(lambda: live.leave(feed))
    return response
