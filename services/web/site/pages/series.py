"""Series: finding, creating, following and directing them."""

from collections.abc import Sequence
from functools import partial

from flask import Blueprint, render_template

from wyps._services.competitions import consent
from wyps._services.competitions.series import decide, queries
from wyps._services.competitions.series.events import SeriesTerms
from wyps._services.competitions.series.views import SeriesStanding, SeriesView
from wyps._services.competitions.tournaments import queries as tournaments
from wyps._services.competitions.tournaments.views import TournamentSummary
from wyps._services.web.http.context import backend
from wyps._services.web.schemas.competitions import LogQuery
from wyps._services.web.schemas.series import SeriesQuery
from wyps._services.web.site import snapshots, visitor
from wyps._services.web.site.address import asked, asked_page
from wyps._services.web.site.long_tables import LongTable, TablePage
from wyps._services.web.site.pages.competitions import LISTED_ON_A_PAGE, require_director

pages = Blueprint("series_pages", __name__)

_OFFERED = 20


@pages.get("/series")
def listed() -> str:
    filters = asked_page(
        SeriesQuery, status=asked("status"), director=asked("director"), limit=LISTED_ON_A_PAGE
    )
    me = visitor.current()
    snapshots.follow("competitions")
    with backend().connection() as connection:
        page = queries.search(connection, viewer=me.id if me else None, **filters)
    return render_template("series/list.html", page=page)


@pages.get("/series/new")
def new_series() -> str:
    organiser = visitor.required()
    with backend().connection() as connection:
        consent.require_may_organise(connection, backend().settings, organiser.id)
    return render_template("series/new.html", usual=SeriesTerms(""), own=_own_tournaments())


def _own_tournaments(besides: Sequence[str] = ()) -> list[TournamentSummary]:
    """The newest that the visitor directs and that a series can count."""
    me = visitor.required()
    with backend().connection() as connection:
        found = tournaments.search(
            connection, director=me.name, viewer=me.id, every_stage=True, limit=200
        ).items
    fit = [each for each in found if each["status"] != "cancelled" and each["id"] not in besides]
    # A first stage brings the places of all that it leads to.
    first_stages = [each for each in fit if not (each["qualifiers"] or each["entry_list"])]
    return [each for each in first_stages if not each["boards"]][:_OFFERED]


def _read(id: str) -> SeriesView:
    return snapshots.followed("series", id).read(queries.read, id)


def _page(tab: str, series: SeriesView, **more: object) -> str:
    return render_template(
        f"series/{tab}.html",
        competition=series,
        tab=tab,
        path=f"/series/{series['id']}",
        me=visitor.name(),
        directs=visitor.may_direct(series),
        **more,
    )


def table_page(id: str, me: str | None = None) -> TablePage[SeriesStanding]:
    rows = partial(LongTable, _read(id)["standings"], lambda row: (row["player"],))
    return snapshots.followed("series", id).once("table", rows).page(me)


@pages.get("/series/<id>")
def table(id: str) -> str:
    return _page("table", _read(id), page=table_page(id, visitor.name()))


@pages.get("/series/<id>/tournaments")
def its_tournaments(id: str) -> str:
    series = _read(id)
    mine = {each["id"] for each in series["tournaments"] if visitor.may_direct(each)}
    return _page("tournaments", series, mine=mine)


@pages.get("/series/<id>/log")
def log(id: str) -> str:
    series = _read(id)
    wanted = asked_page(LogQuery, order="newest", version=asked("version"))
    with backend().connection() as connection:
        page = queries.directors_log(connection, id, wanted)
    return _page("log", series, page=page)


@pages.get("/series/<id>/direct")
def direct(id: str) -> str:
    series = _read(id)
    require_director(series)
    own = _own_tournaments([each["id"] for each in series["tournaments"]])
    return _page("direct", series, own=own, most=decide.MOST_TOURNAMENTS)
