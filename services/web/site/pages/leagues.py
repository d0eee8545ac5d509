"""Leagues: creating, following and directing them."""

from flask import Blueprint, render_template, request

from wyps._services.competitions.announcements import queries as announcements
from wyps._services.competitions.leagues import queries
from wyps._services.competitions.leagues.state import LEAGUES
from wyps._services.competitions.leagues.views import LeagueView
from wyps._services.competitions.tournaments.queries import current_standings
from wyps._services.competitions.tournaments.terms import TIEBREAKS
from wyps._services.core.refusals import NotFound
from wyps._services.web.http.context import backend
from wyps._services.web.http.fields import PageQuery
from wyps._services.web.schemas.leagues import LeaguesQuery
from wyps._services.web.site import tables, visitor
from wyps._services.web.site.address import asked, asked_page
from wyps._services.web.site.pages.competitions import (
    LISTED_ON_A_PAGE,
    form_for_new,
    require_director,
)

pages = Blueprint("league_pages", __name__)


@pages.get("/leagues")
def leagues() -> str:
    filters = asked_page(
        LeaguesQuery, status=asked("status"), director=asked("director"), limit=LISTED_ON_A_PAGE
    )
    with backend().connection() as connection:
        page = queries.search(connection, **filters)
    return render_template("competitions.html", page=page, kind="league")


@pages.get("/leagues/new")
def new_league() -> str:
    return form_for_new("league")


def _read(id: str) -> LeagueView:
    with backend().connection() as connection:
        return queries.read(connection, id)


def _page(tab: str, league: LeagueView, **more: object) -> str:
    me = visitor.name()
    with backend().connection() as connection:
        announced = announcements.listed(connection, LEAGUES.stream(league["id"]))
    return render_template(
        f"league/{tab}.html",
        competition=league,
        path=f"/leagues/{league['id']}",
        tab=tab,
        me=me,
        directs=visitor.directs(league),
        announcements=announced,
        pinned=[note for note in announced if note["pinned"]],
        entry=next((member for member in league["members"] if member["name"] == me), None),
        **more,
    )


@pages.get("/leagues/<id>")
def divisions(id: str) -> str:
    league = _read(id)
    if not (seasons := league["seasons"]):
        return _page("divisions", league, season=None)
    number = request.args.get("season", len(seasons), type=int)
    if not 1 <= number <= len(seasons):
        raise NotFound(f"season {number} has not begun")
    season, rows = seasons[number - 1], {}
    with backend().connection() as connection:
        for division in season["divisions"]:
            tournament = division["tournament"]
            table = division.get("standings") or current_standings(connection, tournament)
            rows[tournament] = [
                {**row, "zone": tables.zone(league, season, division, place)}
                for place, row in enumerate(tables.explained(table, league["tiebreaks"]), 1)
            ]
    return _page("divisions", league, season=season, rows=rows)


@pages.get("/leagues/<id>/log")
def log(id: str) -> str:
    with backend().connection() as connection:
        page = queries.directors_log(connection, id, asked_page(PageQuery))
    return _page("log", _read(id), page=page)


@pages.get("/leagues/<id>/direct")
def direct(id: str) -> str:
    league = _read(id)
    require_director(league)
    return _page("direct", league, tiebreaks=TIEBREAKS)
