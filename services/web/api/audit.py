"""Routes for what an auditor needs: records, keys and checkpoints."""

from collections.abc import Callable, Iterator
from typing import cast

import msgspec
from flask import Response

from wyps._events.connection import Connection
from wyps._events.signing import Signer
from wyps._events.store import BrokenChain
from wyps._services.audit import checkpoints, games, records, wording
from wyps._services.audit.findings import Fault
from wyps._services.core import keys
from wyps._services.core.backend import Backend
from wyps._services.core.paging import Page
from wyps._services.core.projection import Document
from wyps._services.core.refusals import NotFound, StateConflict
from wyps._services.games import past
from wyps._services.games import queries as game_queries
from wyps._services.games.queries import GameFilter, GameView, HistoryFilter
from wyps._services.players import queries as players
from wyps._services.web.http.context import backend
from wyps._services.web.http.downloads import JSON, JSON_LINES, TEXT, a_file, download
from wyps._services.web.http.routes import Routes
from wyps._services.web.limits.declared import DOWNLOADS
from wyps._services.web.schemas import audit as schemas
from wyps._services.web.schemas.games import HistoryQuery

route = Routes("audit", "Signed records, keys and checkpoints, for `wyps verify` and `wyps audit`.")

_DAMAGED = {409: "The stored history is damaged, so the server will not sign it."}
_GAMES_AT_A_TIME = 50
_NO_MORE: Page[GameView] = Page([], None)


def _record(make: Callable[[Connection, Signer], Document]) -> Response:
    try:
        with backend().connection() as connection:
            record = make(connection, keys.signer_in(backend().settings.data))
    except BrokenChain as error:
        raise StateConflict(f"the server will not sign this history: {error}") from error
    season = f"-season-{record['season']}" if "season" in record else ""
    name = f"{record['stream'].replace('/', '-')}{season}.json"
    return download(msgspec.json.encode(record) + b"\n", JSON, name)


@route("GET /games/<id>/record", schemas.RecordSchema, also=_DAMAGED)
def get_record(id: str) -> Response:
    """Download a game's events, signed by the server."""
    return _record(lambda connection, signer: records.of_game(connection, id, signer))


@route("GET /tournaments/<id>/record", schemas.RecordSchema, also=_DAMAGED, limits=[DOWNLOADS])
def get_tournament_record(id: str) -> Response:
    """Download a tournament's events and all its games, signed by the server."""
    return _record(lambda connection, signer: records.of_tournament(connection, id, signer))


@route(
    "GET /leagues/<id>/seasons/<int:season>/record",
    schemas.RecordSchema,
    also=_DAMAGED,
    limits=[DOWNLOADS],
)
def get_season_record(id: str, season: int) -> Response:
    """Download a league's events, with one season's divisions and games, signed by the server."""
    return _record(lambda connection, signer: records.of_season(connection, id, season, signer))


@route(
    "GET /players/<name>/history",
    None,
    query=HistoryQuery,
    responses=a_file(JSON_LINES),
    limits=[DOWNLOADS],
)
def get_history(name: str, query: HistoryFilter) -> Response:
    """Download all of a player's games, newest first, as one signed record a line."""
    filter = cast(GameFilter, {**query, "player": name, "limit": _GAMES_AT_A_TIME})
    with backend().connection() as connection:
        first = game_queries.search(connection, filter)

    def lines(backend: Backend) -> Iterator[bytes]:
        page, signer = first, keys.signer_in(backend.settings.data)
        while page.items:
            # No connection is held while a slow reader reads.
            with backend.connection() as connection:
                signed = [records.of_game(connection, game["id"], signer) for game in page.items]
                page = (
                    game_queries.search(connection, {**filter, "after": page.next})
                    if page.next
                    else _NO_MORE
                )
            yield msgspec.json.Encoder().encode_lines(signed)

    return download(lines(backend()), JSON_LINES, "history.jsonl")


@route("GET /games/<id>/verification", schemas.VerificationSchema)
def verify_game(id: str) -> Document:
    """Have the server check a game as `wyps verify` would. To trust no server, run that."""
    try:
        with backend().connection() as connection:
            steps = games.judged(step.event for step in past.steps_of(connection, id))
            names = players.names_of(connection, (steps[-1].after.black, steps[-1].after.white))
    except (Fault, BrokenChain) as fault:
        return {"verified": False, "established": [], "unchecked": [], "fault": str(fault)}
    report = wording.report_on(steps, {}, wording.Voice(names, {}), None)
    return {"verified": True, "fault": None, **vars(report)}


@route("GET /keys", schemas.PublicKeysSchema)
def list_public_keys() -> Document:
    """List the public keys that sign receipts, records and checkpoints: the current one first."""
    with backend().connection() as connection:
        signer = keys.signer_in(backend().settings.data)
        if all(key["key_id"] != signer.key_id for key in keys.published(connection)):
            keys.publish(connection, signer)
        return {"keys": keys.published(connection)}


@route("GET /checkpoints/latest", None, responses=a_file(TEXT))
def get_latest_checkpoint() -> Response:
    """Download a checkpoint that covers every event so far. Keep it for `wyps audit`."""
    with backend().connection() as connection:
        note = checkpoints.bring_up_to_date(connection, backend().settings.data)
    return Response(note, mimetype=TEXT, headers={"Cache-Control": "no-store"})


@route("GET /checkpoints/<int:number>", None, responses=a_file(TEXT))
def get_checkpoint(number: int) -> Response:
    """Download an earlier checkpoint. They are numbered from 1."""
    with backend().connection() as connection:
        if note := checkpoints.stored(connection, min(number, 2**31)):
            return Response(note, mimetype=TEXT)
    raise NotFound("there is no such checkpoint yet")
