"""Routes for creating, entering and following tournaments."""

from collections.abc import Callable
from functools import partial
from typing import Any

from flask import Response

from wyps._services.competitions.acts import Act, LogFilter, LogLine
from wyps._services.competitions.summaries import Summary
from wyps._services.competitions.tournaments import (
    commands,
    entries,
    exports,
    queries,
)
from wyps._services.competitions.tournaments.events import TournamentFact
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.competitions.tournaments.views import (
    CrossTableView,
    TableView,
    TournamentSummary,
    TournamentView,
)
from wyps._services.core.paging import Page
from wyps._services.core.refusals import NotFound
from wyps._services.web.api.competitions import TOURNAMENTS, Body, mount_creating_and_joining
from wyps._services.web.http.context import backend, viewer
from wyps._services.web.http.fields import page_schema
from wyps._services.web.http.routes import Routes
from wyps._services.web.limits.declared import DOWNLOADS
from wyps._services.web.schemas import tournaments as schemas
from wyps._services.web.schemas.competitions import LogEntrySchema, LogQuery
from wyps._services.web.schemas.tournaments import TournamentSchema

route = Routes("tournaments", "Creating, entering and following tournaments.")

_EXPORTS = {
    "csv": (exports.as_csv, "text/csv"),
    "xlsx": (exports.as_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "trf": (exports.as_trf, "text/plain"),
}


mount_creating_and_joining(route, TOURNAMENTS)


@route(
    "GET /tournaments", page_schema(schemas.TournamentSummarySchema), query=schemas.TournamentsQuery
)
def list_tournaments(query: dict[str, Any]) -> Page[TournamentSummary]:
    """List tournaments, newest first. An unlisted one needs the token of someone who is in it."""
    asker = viewer()
    with backend().connection() as connection:
        return queries.search(connection, viewer=asker, **query)


@route("GET /tournaments/<id>", TournamentSchema)
def get_tournament(id: str) -> TournamentView:
    """Read a tournament, with its rounds and standings."""
    with backend().connection() as connection:
        return queries.read(connection, id)


@route("GET /tournaments/<id>/standings", schemas.TableSchema, query=schemas.TableQuery)
def get_standings(id: str, query: dict[str, Any]) -> TableView:
    """Read the standings after any round, with later corrections to those rounds counted."""
    with backend().connection() as connection:
        return queries.table_after(connection, id, **query)


@route("GET /tournaments/<id>/crosstable", schemas.CrossTableSchema, query=schemas.AsPlayedQuery)
def get_cross_table(id: str, query: dict[str, bool]) -> CrossTableView:
    """Read the standings, with every player's result in every round."""
    with backend().connection() as connection:
        return queries.cross_table(connection, id, **query)


@route(
    "GET /tournaments/<id>/export.<format>",
    None,
    query=schemas.AsPlayedQuery,
    limits=[DOWNLOADS],
    responses={
        200: {
            "description": "The file.",
            "content": {media_type: {} for _, media_type in _EXPORTS.values()},
        }
    },
)
def export_tournament(id: str, format: str, query: dict[str, bool]) -> Response:
    """Download the cross table as `csv` or `xlsx`, or FIDE's report file as `trf`."""
    if format not in _EXPORTS:
        raise NotFound("a tournament can be exported as csv, xlsx or trf")
    write, media_type = _EXPORTS[format]
    with backend().connection() as connection:
        table = queries.results(connection, id, **query)
    name = f"tournament-{table.tournament.id}{'-as-played' if query.get('as_played') else ''}"
    disposition = f'attachment; filename="{name}.{format}"'
    return Response(write(table), mimetype=media_type, headers={"Content-Disposition": disposition})


@route("GET /tournaments/<id>/log", page_schema(LogEntrySchema), query=LogQuery)
def get_tournament_log(id: str, query: LogFilter) -> Page[LogLine]:
    """List everything that the directors did, by default oldest first."""
    with backend().connection() as connection:
        return queries.directors_log(connection, id, query)


@TOURNAMENTS.writing(route, "POST /withdraw")
def withdraw_from_tournament(caller: str, id: str) -> Summary:
    """Leave a tournament, forfeiting your running games in it."""
    withdraw = partial(entries.withdraw, player=caller)
    return TOURNAMENTS.changed(lambda transaction: commands.change(transaction, id, withdraw))


def _for_self_or_as_director(
    caller: str,
    id: str,
    body: Body,
    decision: Callable[[Tournament, str, Act | None], list[TournamentFact]],
) -> Summary:
    name, reason = body.get("player"), body.get("reason")
    return TOURNAMENTS.changed(
        lambda t: commands.for_self_or_as_director(t, id, caller, name, reason, decision)
    )


@TOURNAMENTS.writing(route, "POST /check-in", schemas.OnBehalfSchema)
def check_in(caller: str, id: str, body: Body) -> Summary:
    """Say that you are there to play."""
    return _for_self_or_as_director(caller, id, body, entries.check_in)


@TOURNAMENTS.writing(route, "POST /skip", schemas.SkipSchema)
def skip_round(caller: str, id: str, body: Body) -> Summary:
    """Sit out a round of a Swiss, for no point."""
    skip = partial(entries.skip, round=body["round"], skipped=body["skipped"])
    return _for_self_or_as_director(caller, id, body, skip)
