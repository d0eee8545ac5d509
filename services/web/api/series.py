"""Routes for series."""

from collections.abc import Callable
from functools import partial
from typing import Any

from marshmallow import Schema

from wyps._services.competitions.acts import LogFilter, LogLine
from wyps._services.competitions.series import commands, decide, queries
from wyps._services.competitions.series.state import Series
from wyps._services.competitions.series.views import SeriesSummary, SeriesTrophy, SeriesView
from wyps._services.core.backend import Transaction
from wyps._services.core.paging import Page
from wyps._services.core.streams import Replayed
from wyps._services.web.api.competitions import Body
from wyps._services.web.http.context import backend, id_for_new, viewer
from wyps._services.web.http.fields import PageQuery, page_schema
from wyps._services.web.http.routes import IDEMPOTENCY_KEY, STATE_CONFLICT, Routes, View
from wyps._services.web.limits.declared import HEAVY_WRITES
from wyps._services.web.schemas import competitions as shared
from wyps._services.web.schemas import series as schemas

route = Routes("series", "Points by place, added up over tournaments.")


def _writing(address: str, body: type[Schema], **options: Any) -> Callable[[View], View]:
    return route(
        address, schemas.SeriesSchema, body=body, signed_in=True, also=STATE_CONFLICT, **options
    )


def _changed(command: Callable[[Transaction], Replayed[Series]]) -> SeriesView:
    series = backend().transact(command)
    with backend().connection() as connection:
        return queries.view_of(connection, series)


@_writing(
    "POST /series",
    schemas.NewSeriesSchema,
    status=201,
    limits=[HEAVY_WRITES],
    parameters=[IDEMPOTENCY_KEY],
)
def create_series(caller: str, body: Body) -> SeriesView:
    """Create a series, which the caller directs. Nobody joins it: players come by playing."""
    id = id_for_new(caller)
    return _changed(lambda t: commands.create(t, id, caller, body))


@route("GET /series", page_schema(schemas.SeriesSummarySchema), query=schemas.SeriesQuery)
def list_series(query: dict[str, Any]) -> Page[SeriesSummary]:
    """List series, newest first. An unlisted one needs the token of a director."""
    asker = viewer()
    with backend().connection() as connection:
        return queries.search(connection, viewer=asker, **query)


@route(
    "GET /players/<name>/series-trophies", page_schema(schemas.SeriesTrophySchema), query=PageQuery
)
def list_series_trophies(name: str, query: dict[str, Any]) -> Page[SeriesTrophy]:
    """List the finished series in which a player scored and came first, second or third."""
    with backend().connection() as connection:
        return queries.trophies(connection, name, **query)


@route("GET /series/<id>", schemas.SeriesSchema)
def get_series(id: str) -> SeriesView:
    """Read a series, with its tournaments and its table."""
    with backend().connection() as connection:
        return queries.read(connection, id)


@route("GET /series/<id>/log", page_schema(shared.LogEntrySchema), query=shared.LogQuery)
def get_series_log(id: str, query: LogFilter) -> Page[LogLine]:
    """List everything that the directors did, by default oldest first."""
    with backend().connection() as connection:
        return queries.directors_log(connection, id, query)


@_writing("PATCH /series/<id>", schemas.SeriesChangeSchema)
def change_series(caller: str, id: str, body: Body) -> SeriesView:
    """Change the terms. The whole table is worked out again by them."""
    return _changed(lambda t: commands.change_terms(t, id, caller, **body))


@_writing("PUT /series/<id>/co-directors", shared.DirectorsSchema)
def name_series_co_directors(caller: str, id: str, body: Body) -> SeriesView:
    """Name the co-directors, who can do everything but this."""
    reason, names = body.get("reason"), body["players"]
    return _changed(lambda t: commands.name_directors(t, id, caller, reason, names))


@_writing("POST /series/<id>/add", schemas.SeriesAdditionSchema, limits=[HEAVY_WRITES])
def add_to_series(caller: str, id: str, body: Body) -> SeriesView:
    """Add a tournament, or change its weight. With `follow`, a worker adds the later editions."""
    return _changed(lambda t: commands.add(t, id, caller, **body))


@_writing("POST /series/<id>/take-out", schemas.SeriesTournamentActSchema)
def take_out_of_series(caller: str, id: str, body: Body) -> SeriesView:
    """Take a tournament out. If it is followed, its later editions still join."""
    take_out = partial(decide.take_out, tournament=body["tournament"])
    return _changed(lambda t: commands.direct(t, id, caller, body.get("reason"), take_out))


@_writing("POST /series/<id>/unfollow", schemas.SeriesTournamentActSchema)
def stop_following_in_series(caller: str, id: str, body: Body) -> SeriesView:
    """Take in no more editions of a recurring tournament. Name any that is in the series."""
    return _changed(lambda t: commands.stop_following(t, id, caller, **body))


@_writing("POST /series/<id>/endorse", schemas.EndorsementSchema)
def endorse_series(caller: str, id: str, body: Body) -> SeriesView:
    """As a director of one of its tournaments, let that and its later editions link to it."""
    return _changed(lambda t: commands.endorse(t, id, caller, **body))


@_writing("POST /series/<id>/remove", shared.RemovalSchema)
def leave_out_of_series(caller: str, id: str, body: Body) -> SeriesView:
    """Leave a player out of the table. Those below them in each tournament move up."""
    reason, name = body["reason"], body["player"]
    return _changed(lambda t: commands.leave_out(t, id, caller, reason, name, True))


@_writing("POST /series/<id>/admit", shared.PlayerActSchema)
def put_back_in_series(caller: str, id: str, body: Body) -> SeriesView:
    """Count a player again who was left out."""
    reason, name = body.get("reason"), body["player"]
    return _changed(lambda t: commands.leave_out(t, id, caller, reason, name, False))


@_writing("POST /series/<id>/finish", shared.ActSchema)
def finish_series(caller: str, id: str, body: Body) -> SeriesView:
    """Finish it and give its trophies. Tournaments that have not started are taken out."""
    return _changed(lambda t: commands.direct(t, id, caller, body.get("reason"), decide.finish))


@_writing("POST /series/<id>/reopen", shared.ActSchema)
def reopen_series(caller: str, id: str, body: Body) -> SeriesView:
    """Go on with one that has finished. Its trophies are gone until it finishes again."""
    return _changed(lambda t: commands.direct(t, id, caller, body.get("reason"), decide.reopen))


@_writing("POST /series/<id>/cancel", shared.RulingSchema)
def cancel_series(caller: str, id: str, body: Body) -> SeriesView:
    """End it for good, with no trophies. Its tournaments are not touched."""
    return _changed(lambda t: commands.direct(t, id, caller, body["reason"], decide.cancel))
