"""Leagues: creating, following and directing them."""

from flask import Blueprint, render_template, request

from wyps._services.competitions.tournaments.terms import TIEBREAKS
from wyps._services.core.projection import Document
from wyps._services.core.refusals import NotFound
from wyps._services.web.site import tables, visitor
from wyps._services.web.site.pages.tournaments import require_director
from wyps._services.web.site.reads import asked_page, items, read

pages = Blueprint("league_pages", __name__)


@pages.get("/leagues/new")
def new_league() -> str:
    visitor.required()
    return render_template("league/new.html", lexicons=items("/lexicons"), tiebreaks=TIEBREAKS)


def _page(tab: str, league: Document, **more: object) -> str:
    path, me = f"/leagues/{league['id']}", visitor.name()
    announcements = items(f"{path}/announcements")
    return render_template(
        f"league/{tab}.html",
        event=league,
        path=path,
        tab=tab,
        me=me,
        directs=visitor.directs(league),
        announcements=announcements,
        pinned=[note for note in announcements if note["pinned"]],
        entry=next((member for member in league["members"] if member["name"] == me), None),
        **more,
    )


@pages.get("/leagues/<id>")
def divisions(id: str) -> str:
    league = read(f"/leagues/{id}")
    if not (seasons := league["seasons"]):
        return _page("divisions", league, season=None)
    number = request.args.get("season", len(seasons), type=int)
    if not 1 <= number <= len(seasons):
        raise NotFound(f"season {number} has not begun")
    season = seasons[number - 1]
    for division in season["divisions"]:
        table = (
            division if "standings" in division else read(f"/tournaments/{division['tournament']}")
        )
        rows = tables.explained(table["standings"], league["tiebreaks"])
        division["rows"] = [
            row | {"zone": tables.zone(league, season, division, place)}
            for place, row in enumerate(rows, 1)
        ]
    return _page("divisions", league, season=season)


@pages.get("/leagues/<id>/log")
def log(id: str) -> str:
    return _page("log", read(f"/leagues/{id}"), page=asked_page(f"/leagues/{id}/log"))


@pages.get("/leagues/<id>/direct")
def direct(id: str) -> str:
    league = read(f"/leagues/{id}")
    require_director(league)
    return _page("direct", league, tiebreaks=TIEBREAKS)
