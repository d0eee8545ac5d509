"""Routes for games."""

import secrets
import time
from collections.abc import Callable
from typing import Any

import msgspec
from flask import Response, current_app, g, request

from wyps._engine.board import COLOURS
from wyps._services.core import keys, outages
from wyps._services.core.backend import Transaction
from wyps._services.core.paging import Page
from wyps._services.core.projection import Document
from wyps._services.core.refusals import Invalid, Malformed
from wyps._services.core.streams import Replayed
from wyps._services.games import commands, decide, move_context, past, queries
from wyps._services.games.queries import GameFilter, GameView
from wyps._services.games.state import Game
from wyps._services.lexicons import queries as lexicons
from wyps._services.players import queries as players
from wyps._services.web.http.context import backend, bearer_token, id_for_new
from wyps._services.web.http.downloads import TEXT, a_file, download
from wyps._services.web.http.fields import page_schema
from wyps._services.web.http.routes import (
    ERROR_TYPE,
    IDEMPOTENCY_KEY,
    NEEDS_TOKEN,
    STATE_CONFLICT,
    Routes,
)
from wyps._services.web.limits.declared import OPEN_GAMES, STREAMS
from wyps._services.web.live.games import LiveGames
from wyps._services.web.schemas import games as schemas

route = Routes("games", "Challenges and moves.")


def _shown(game: Replayed[Game]) -> GameView:
    with backend().connection() as connection:
        return queries.views_of(connection, [game])[0]


def _act(
    command: Callable[[Transaction, str, str], Replayed[Game]], id: str, caller: str
) -> GameView:
    return _shown(backend().transact(lambda transaction: command(transaction, id, caller)))


@route(
    "POST /games",
    schemas.GameSchema,
    status=201,
    body=schemas.NewGameSchema,
    signed_in=True,
    parameters=[IDEMPOTENCY_KEY],
    limits=[OPEN_GAMES],
)
def create_game(caller: str, body: dict[str, Any]) -> GameView:
    """Challenge a player, a house bot, or anyone.

    A game against a house bot starts at once. Any other is `invited` until it is accepted.
    """
    id = id_for_new(caller)
    colour = secrets.choice(COLOURS) if body["colour"] == "random" else body["colour"]

    def create(transaction: Transaction) -> Replayed[Game]:
        opponent = players.named_in(transaction.connection, body["opponent"])
        if opponent and players.is_erased(transaction.connection, opponent):
            raise Invalid("opponent: that account has been erased")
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
            lexicon=lexicons.with_lexicon_pinned(transaction.connection, body)["lexicon"],
        )
        return commands.create(transaction, id, terms)

    return _shown(backend().transact(create))


@route("GET /games", page_schema(schemas.GameSchema), query=schemas.GamesQuery)
def list_games(query: GameFilter) -> Page[GameView]:
    """List games, newest first."""
    with backend().connection() as connection:
        return queries.search(connection, query)


@route("GET /games/<id>", schemas.GameSchema, query=schemas.PlyQuery)
def get_game(id: str, query: dict[str, int]) -> GameView:
    """Read a game, now or at an earlier ply."""
    with backend().connection() as connection:
        return queries.read(connection, id, query.get("ply"))


@route("POST /games/<id>/accept", schemas.GameSchema, signed_in=True, also=STATE_CONFLICT)
def accept_game(caller: str, id: str) -> GameView:
    """Accept an invitation or an open challenge."""
    return _act(commands.accept, id, caller)


@route("POST /games/<id>/decline", schemas.GameSchema, signed_in=True, also=STATE_CONFLICT)
def decline_game(caller: str, id: str) -> GameView:
    """Decline an invitation."""
    return _act(commands.decline, id, caller)


@route("POST /games/<id>/cancel", schemas.GameSchema, signed_in=True, also=STATE_CONFLICT)
def cancel_game(caller: str, id: str) -> GameView:
    """Take back your challenge before it is accepted."""
    return _act(commands.cancel, id, caller)


@route("POST /games/<id>/resign", schemas.GameSchema, signed_in=True, also=STATE_CONFLICT)
def resign_game(caller: str, id: str) -> GameView:
    """Resign."""
    return _act(commands.resign, id, caller)


def _note_arrival(endpoint: str | None, _: object) -> None:
    """Before anything that may wait; but after the body, or a player could go on thinking."""
    if endpoint == "games.play_move":
        bearer_token()
        request.get_data()
        g.received = time.monotonic()
        outages.moves_in_hand.append(g.received)


def _note_answer(_: BaseException | None) -> None:
    if request.endpoint == "games.play_move" and "received" in g:
        outages.moves_in_hand.remove(g.received)


route.blueprint.url_value_preprocessor(_note_arrival)
route.blueprint.teardown_request(_note_answer)


@route(
    "POST /games/<id>/moves",
    schemas.GameWithReceiptSchema,
    status=201,
    body=schemas.MoveSchema,
    security=NEEDS_TOKEN,
    also={
        200: "This very move was stored already. The receipt is the same.",
        401: "The token is missing, unknown or revoked.",
        403: "It is not the caller's move.",
        409: "The ply is stale, or the game is over. A move that is late gets a signed `refusal`.",
        422: "The move is illegal, and `detail` says why.",
    },
)
def play_move(id: str, body: dict[str, Any]) -> tuple[Document, int] | Response:
    """Play a move. It is always safe to send it again."""
    token, move, ply, received = bearer_token(), body["move"], body["ply"], g.received

    def play(t: Transaction) -> tuple[move_context.MoveContext, commands.MoveOutcome]:
        seen = move_context.read(t, id, token)
        return seen, commands.play(t, id, seen.caller, move, ply, 0, received, seen.game)

    seen, outcome = backend().transact(play)
    signer = keys.signer_in(backend().settings.data)
    if outcome.late:
        attempt = {"player": seen.caller, "move": move, "ply": ply, **vars(outcome.late)}
        problem = {"type": "about:blank", "title": "Conflict", "status": 409} | {
            "detail": str(decide.over(outcome.game.state)),
            "refusal": signer.refusal(outcome.event, attempt),
        }
        return Response(msgspec.json.encode(problem), 409, content_type=ERROR_TYPE)
    receipt = signer.receipt(outcome.event)
    game = queries.view_with_names(outcome.game, seen.names)
    return {**game, "receipt": receipt}, 201 if outcome.is_new else 200


@route("GET /games/<id>/moves", schemas.PlayedMovesSchema)
def list_moves(id: str) -> Document:
    """List the moves, each with its time and its stones."""
    with backend().connection() as connection:
        return {"items": past.moves_of(past.steps_of(connection, id))}


@route("GET /games/<id>/export.txt", None, responses=a_file(TEXT))
def export_game(id: str) -> Response:
    """Download the game as readable text."""
    with backend().connection() as connection:
        steps = past.steps_of(connection, id)
        game = steps[-1].after
        names = players.names_of(connection, (game.black, game.white))
    return download(past.as_text(steps, names), TEXT, f"game-{game.id}.txt")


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
    limits=[STREAMS],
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
