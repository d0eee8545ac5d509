"""Routes for games."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from flask import Response, request

from wyps._services.core import keys, outages
from wyps._services.core.backend import Transaction
from wyps._services.core.paging import Page
from wyps._services.core.projection import Document
from wyps._services.core.refusals import Malformed
from wyps._services.core.streams import Replayed
from wyps._services.games import (
    challenges,
    commands,
    decide,
    move_context,
    past,
    queries,
    rematches,
)
from wyps._services.games.queries import GameFilter, GameView
from wyps._services.games.state import Game
from wyps._services.players import queries as players
from wyps._services.web import errors
from wyps._services.web.http.context import backend, backend_for_moves, event_stream, id_for_new
from wyps._services.web.http.downloads import TEXT, a_file, download
from wyps._services.web.http.fields import page_schema
from wyps._services.web.http.routes import (
    IDEMPOTENCY_KEY,
    STATE_CONFLICT,
    Routes,
)
from wyps._services.web.limits.declared import OPEN_GAMES, STREAMS
from wyps._services.web.live import games as live_games
from wyps._services.web.schemas import games as schemas

route = Routes("games", "Challenges and moves.")


def _shown(game: Replayed[Game]) -> GameView:
    with backend().connection() as connection:
        return queries.views_of(connection, [game])[0]


def _act(
    command: Callable[[Transaction, str, str], Replayed[Game]], id: str, caller: str
) -> GameView:
    return _shown(backend().transact(lambda transaction: command(transaction, id, caller)))


_BOTS_ARE_BUSY = {503: "The house bots cannot play another game at their strength."}


@route(
    "POST /games",
    schemas.GameSchema,
    status=201,
    body=schemas.NewGameSchema,
    signed_in=True,
    parameters=[IDEMPOTENCY_KEY],
    also=_BOTS_ARE_BUSY,
    limits=[OPEN_GAMES],
)
def create_game(caller: str, body: challenges.Challenge) -> GameView:
    """Challenge a player, a house bot, or anyone.

    A game against a house bot starts at once. Any other is `invited` until it is accepted.
    """
    id = id_for_new(caller)
    return _shown(backend().transact(lambda t: challenges.issue(t, id, caller, body)))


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


@route(
    "POST /games/<id>/decline",
    schemas.GameSchema,
    body=schemas.DeclineSchema,
    signed_in=True,
    also=STATE_CONFLICT,
)
def decline_game(caller: str, id: str, body: dict[str, Any]) -> GameView:
    """Decline an invitation. The challenger is told the `cause`, if you give one."""
    return _act(partial(commands.decline, cause=body["cause"]), id, caller)


@route("POST /games/<id>/cancel", schemas.GameSchema, signed_in=True, also=STATE_CONFLICT)
def cancel_game(caller: str, id: str) -> GameView:
    """Take back your challenge before it is accepted."""
    return _act(commands.cancel, id, caller)


@route("POST /games/<id>/resign", schemas.GameSchema, signed_in=True, also=STATE_CONFLICT)
def resign_game(caller: str, id: str) -> GameView:
    """Resign."""
    return _act(commands.resign, id, caller)


@route(
    "POST /games/<id>/rematch",
    schemas.GameSchema,
    signed_in=True,
    also={409: "The game is not over, or is a tournament's.", **_BOTS_ARE_BUSY},
    limits=[OPEN_GAMES],
)
def ask_for_rematch(caller: str, id: str) -> GameView:
    """Offer a game on the same terms with the colours changed, or accept the opponent's offer."""
    return _act(rematches.ask, id, caller)


@route("GET /games/<id>/rematch", schemas.GameSchema)
def get_rematch(id: str) -> GameView:
    """Read the rematch that is on offer or being played."""
    with backend().connection() as connection:
        return queries.views_of(connection, [rematches.read(connection, id)])[0]


@route(
    "POST /games/<id>/moves",
    schemas.GameWithReceiptSchema,
    status=201,
    body=schemas.MoveSchema,
    with_token=True,
    also={
        200: "This very move was stored already. The receipt is the same.",
        403: "It is not the caller's move.",
        409: "The ply is stale, or the game is over. A move that is late gets a signed `refusal`.",
        422: "The move is illegal, and `detail` says why.",
    },
)
def play_move(token: str, id: str, body: dict[str, Any]) -> tuple[Document, int] | Response:
    """Play a move. It is always safe to send it again."""
    # After the body has come, or a player could go on thinking; and before anything that may wait.
    move, ply, received = body["move"], body["ply"], time.monotonic()

    def play(t: Transaction) -> tuple[move_context.MoveContext, commands.MoveOutcome]:
        seen = move_context.read(t, id, token)
        return seen, commands.play(t, id, seen.caller, move, ply, 0, received, seen.game)

    with outages.storing(received):
        seen, outcome = backend_for_moves().transact(play)
    signer = keys.signer_in(backend().settings.data)
    if outcome.late:
        attempt = {"player": seen.caller, "move": move, "ply": ply, **vars(outcome.late)}
        detail = str(decide.over(outcome.game.state))
        return errors.answer(409, detail, refusal=signer.refusal(outcome.event, attempt))
    game = queries.view_with_names(outcome.game, seen.names)
    return {**game, "receipt": signer.receipt(outcome.event)}, 201 if outcome.is_new else 200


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
    with event_stream() as stream:
        live_games.follow(stream, id, int(last_seen) if last_seen else None)
        return stream.response()
