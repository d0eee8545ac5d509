"""Routes for what an auditor needs: records, keys and checkpoints."""

from collections.abc import Callable
from typing import Any

import msgspec
from flask import Response

from wyps._events.connection import Connection
from wyps._events.signing import Signer
from wyps._events.store import BrokenChain
from wyps._services.audit import checkpoints, queries, records, tree
from wyps._services.core import keys
from wyps._services.core.projection import Document
from wyps._services.core.refusals import NotFound, StateConflict
from wyps._services.games.queries import HistoryFilter
from wyps._services.web.http.context import backend
from wyps._services.web.http.downloads import JSON, JSON_LINES, TEXT, a_file, download
from wyps._services.web.http.routes import Routes
from wyps._services.web.limits.declared import DOWNLOADS
from wyps._services.web.schemas import audit as schemas
from wyps._services.web.schemas.games import HistoryQuery

route = Routes("audit", "Signed records, keys and checkpoints, for `wyps verify` and `wyps audit`.")

_DAMAGED = {409: "The stored history is damaged, so the server will not sign it."}


def _record(make: Callable[[Connection, Signer], Document], query: dict[str, Any]) -> Response:
    data, wants_proof = backend().settings.data, query["proof"] or "tree_size" in query
    try:
        with backend().connection() as connection:
            if wants_proof:
                tree.bring_up_to_date(connection, data)
            record = make(connection, signer := keys.signer_in(data))
            if wants_proof:
                record = records.with_proofs(connection, record, signer, query.get("tree_size"))
    except BrokenChain as error:
        raise StateConflict(f"the server will not sign this history: {error}") from error
    season = f"-season-{record['season']}" if "season" in record else ""
    name = f"{record['stream'].replace('/', '-')}{season}.json"
    return download(msgspec.json.encode(record) + b"\n", JSON, name)


@route("GET /games/<id>/record", schemas.RecordSchema, query=schemas.RecordQuery, also=_DAMAGED)
def get_record(id: str, query: dict[str, Any]) -> Response:
    """Download a game's events, signed by the server."""
    return _record(lambda connection, signer: records.of_game(connection, id, signer), query)


@route(
    "GET /tournaments/<id>/record",
    schemas.RecordSchema,
    query=schemas.RecordQuery,
    also=_DAMAGED,
    limits=[DOWNLOADS],
)
def get_tournament_record(id: str, query: dict[str, Any]) -> Response:
    """Download a tournament's events and all its games, signed by the server."""
    return _record(lambda connection, signer: records.of_tournament(connection, id, signer), query)


@route(
    "GET /leagues/<id>/seasons/<int:season>/record",
    schemas.RecordSchema,
    query=schemas.RecordQuery,
    also=_DAMAGED,
    limits=[DOWNLOADS],
)
def get_season_record(id: str, season: int, query: dict[str, Any]) -> Response:
    """Download a league's events, with one season's divisions and games, signed by the server."""
    return _record(
        lambda connection, signer: records.of_season(connection, id, season, signer), query
    )


@route(
    "GET /series/<id>/record",
    schemas.RecordSchema,
    query=schemas.RecordQuery,
    also={409: "Its history is damaged, or one of its tournaments is just being counted."},
    limits=[DOWNLOADS],
)
def get_series_record(id: str, query: dict[str, Any]) -> Response:
    """Download a series' events and its tournaments', signed, with their games if 5,000 at most."""
    return _record(lambda connection, signer: records.of_series(connection, id, signer), query)


@route(
    "GET /players/<name>/history",
    None,
    query=HistoryQuery,
    responses=a_file(JSON_LINES),
    limits=[DOWNLOADS],
)
def get_history(name: str, query: HistoryFilter) -> Response:
    """Download all of a player's games, newest first, as one signed record a line."""
    batches = queries.history(backend(), name, query)
    return download(map(msgspec.json.Encoder().encode_lines, batches), JSON_LINES, "history.jsonl")


@route("GET /games/<id>/verification", schemas.VerificationSchema)
def verify_game(id: str) -> queries.Verification:
    """Have the server check a game as `wyps verify` would. To trust no server, run that."""
    with backend().connection() as connection:
        return queries.verification(connection, id)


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
