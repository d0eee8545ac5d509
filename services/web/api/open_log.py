"""Routes for those who watch the whole platform: streams, and the transparency log."""

import gzip
from typing import Any

from flask import Response, request

from wyps._services.audit import checkpoints, open_log, tree
from wyps._services.core import keys
from wyps._services.core.paging import Page
from wyps._services.core.projection import Document
from wyps._services.ladder import queries as ladder
from wyps._services.players import queries as players
from wyps._services.web.http.context import backend
from wyps._services.web.http.downloads import JSON_LINES, TEXT, a_file
from wyps._services.web.http.fields import page_schema
from wyps._services.web.http.routes import Routes
from wyps._services.web.limits.declared import DOWNLOADS
from wyps._services.web.schemas import open_log as schemas
from wyps._services.web.schemas.audit import EventSchema

route = Routes("log", "Every event, and the transparency log, for `wyps monitor` and others.")

_BYTES = "application/octet-stream"


def _compressed(content: bytes, media_type: str) -> Response:
    response = Response(content, mimetype=media_type, headers={"Vary": "Accept-Encoding"})
    if request.accept_encodings["gzip"]:
        response.set_data(gzip.compress(content, 1))
        response.content_encoding = "gzip"
    return response


@route(
    "GET /streams/<path:stream>",
    page_schema(EventSchema),
    query=schemas.StreamQuery,
    also={409: "The stored history is damaged."},
)
def get_stream(stream: str, query: open_log.StreamFilter) -> Page[Document]:
    """List the events of any stream, such as `game/ID`, oldest first. Checkpoints name them all."""
    with backend().connection() as connection:
        return open_log.stream_page(connection, stream, query)


@route(
    "GET /events", None, query=schemas.SpansQuery, responses=a_file(JSON_LINES), limits=[DOWNLOADS]
)
def download_events(query: dict[str, open_log.Spans]) -> Response:
    """Download events of many streams. Each line is the very text that was hashed.

    The answer ends after 5,000 events, or with the one that passes 4 MiB.
    """
    with backend().connection() as connection:
        lines = open_log.event_lines(connection, query["of"])
    return _compressed(lines, JSON_LINES)


@route("GET /heads", schemas.HeadsSchema, query=schemas.SpansQuery, limits=[DOWNLOADS])
def get_heads(query: dict[str, open_log.Spans]) -> Document:
    """Have up to 5,000 events read again. Each stream gets its last one's hash, or null."""
    with backend().connection() as connection:
        return {"heads": open_log.heads(connection, query["of"])}


@route(
    "GET /checkpoints",
    schemas.CheckpointsSchema,
    query=schemas.CheckpointsQuery,
    limits=[DOWNLOADS],
)
def list_checkpoints(query: dict[str, int]) -> Document:
    """Download up to 1,000 checkpoints in a row, or about 1 MiB of them."""
    with backend().connection() as connection:
        return {"notes": checkpoints.page_from(connection, query["start"])}


@route("GET /statement", schemas.StatementSchema, query=schemas.StatementQuery, limits=[DOWNLOADS])
def get_statement(query: open_log.Question) -> Document:
    """Have the server sign what it holds as a checkpoint, and as a stream up to a version."""
    with backend().connection() as connection:
        return open_log.statement(connection, keys.signer_in(backend().settings.data), query)


@route("GET /names", schemas.NamesSchema, query=schemas.NamesQuery)
def get_names(query: dict[str, Any]) -> Document:
    """Look up the names of up to 200 players, by the ids that events hold."""
    with backend().connection() as connection:
        named = players.find(connection, query["name"]) if "name" in query else None
        return {"players": players.names_of(connection, [*query["id"], named])}


@route("GET /ladder/results", schemas.LadderResultsSchema)
def get_ladder_results() -> Document:
    """Read the results to which the ladder's ratings are fitted, by players' ids and versions."""
    with backend().connection() as connection:
        fitted, dropped = ladder.fitted_and_dropped(connection)
    return {
        "items": [
            {"winner": winner.player, "loser": loser.player, "games": games}
            | {"winner_version": winner.version, "loser_version": loser.version}
            for winner, loser, games in sorted(fitted)
        ],
        "dropped": [
            {"winner": winner, "loser": loser, "games": games}
            for (winner, loser), games in sorted(dropped.items())
        ],
    }


@route("GET /logs", schemas.TreesSchema)
def list_trees() -> Document:
    """List the trees of the transparency log: the current one, and those that restores closed."""
    data = backend().settings.data
    with backend().connection() as connection:
        tree.bring_up_to_date(connection, data)
        return {"trees": tree.listing(connection, keys.signer_in(data))}


@route("GET /log/checkpoint", None, responses=a_file(TEXT))
def get_tree_head() -> Response:
    """Download the current tree's signed head, a C2SP `tlog-checkpoint`. It covers every event."""
    return _tree_head(None)


@route("GET /log/tile/<path:tile>", None, responses=a_file(_BYTES))
def get_tile(tile: str) -> Response:
    """Download hashes or entries of the current tree, as C2SP `tlog-tiles` names them."""
    # After a restore this address has another tree's tile.
    return _tile(None, tile, "no-cache")


@route("GET /logs/<name>/checkpoint", None, responses=a_file(TEXT))
def get_named_tree_head(name: str) -> Response:
    """Download the signed head of a tree, current or closed."""
    return _tree_head(name)


@route("GET /logs/<name>/tile/<path:tile>", None, responses=a_file(_BYTES))
def get_named_tile(name: str, tile: str) -> Response:
    """Download hashes or entries of a tree, current or closed. They never change."""
    return _tile(name, tile, "max-age=31536000, immutable")


def _tree_head(name: str | None) -> Response:
    data = backend().settings.data
    with backend().connection() as connection:
        tree.bring_up_to_date(connection, data)
        note = tree.signed_head(connection, keys.signer_in(data), name)
    return Response(note, mimetype=TEXT, headers={"Cache-Control": "no-store"})


def _tile(name: str | None, path: str, caching: str) -> Response:
    with backend().connection() as connection:
        content = tree.tile(connection, name, path)
    is_text = path.startswith("entries/")
    response = _compressed(content, _BYTES) if is_text else Response(content, mimetype=_BYTES)
    response.headers["Cache-Control"] = caching
    return response
