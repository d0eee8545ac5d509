"""Leagues: creating, following and directing them."""

from functools import partial

from flask import Blueprint, render_template, request

from wyps._services.competitions.announcements import queries as announcements
from wyps._services.competitions.calls.queries import open_calls_in_league
from wyps._services.competitions.leagues import fixtures, queries
from wyps._services.competitions.leagues.state import LEAGUES
from wyps._services.competitions.leagues.views import DivisionView, LeagueView, Member, SeasonView
from wyps._services.competitions.tournaments.queries import current_standings
from wyps._services.competitions.tournaments.queries import read as read_tournament
from wyps._services.competitions.tournaments.terms import TIEBREAKS
from wyps._services.core.refusals import NotFound
from wyps._services.web.http.context import backend
from wyps._services.web.schemas.competitions import LogQuery
from wyps._services.web.schemas.leagues import FixturesQuery, LeaguesQuery
from wyps._services.web.site import snapshots, tables, visitor
from wyps._services.web.site.address import asked, asked_page, checked
from wyps._services.web.site.long_tables import ROWS_ON_A_PAGE, LongTable
from wyps._services.web.site.pages.competitions import (
    LISTED_ON_A_PAGE,
    form_for_new,
    require_director,
)
from wyps._services.web.site.snapshots import Snapshot
from wyps._services.web.site.tournament_tables import Row, player_in

pages = Blueprint("league_pages", __name__)


@pages.get("/leagues")
def leagues() -> str:
    filters = asked_page(
        LeaguesQuery, status=asked("status"), director=asked("director"), limit=LISTED_ON_A_PAGE
    )
    snapshots.follow("competitions")
    me = visitor.current()
    with backend().connection() as connection:
        page = queries.search(connection, viewer=me.id if me else None, **filters)
    return render_template("competitions.html", page=page, kind="league")


@pages.get("/leagues/new")
def new_league() -> str:
    return form_for_new("league")


def _snapshot(id: str) -> Snapshot:
    return snapshots.followed("league", id)


def read_followed(id: str) -> LeagueView:
    return _snapshot(id).read(queries.read, id)


def framed(tab: str, league: LeagueView, **more: object) -> str:
    me = visitor.name()
    read, director = _snapshot(league["id"]).read, visitor.directs(league) and visitor.current()
    announced = read(announcements.listed, LEAGUES.stream(league["id"]))
    return render_template(
        f"league/{tab}.html",
        competition=league,
        path=f"/leagues/{league['id']}",
        tab=tab,
        me=me,
        directs=visitor.may_direct(league),
        announcements=announced,
        calls=read(open_calls_in_league, league["id"], director.id) if director else [],
        pinned=[note for note in announced if note["pinned"]],
        entry=next((member for member in league["members"] if member["name"] == me), None),
        **more,
    )


@pages.get("/leagues/<id>")
def divisions(id: str) -> str:
    league, once, me = read_followed(id), _snapshot(id).once, visitor.name()
    waiting = once("waiting", lambda: _waiting(league)).page(me)
    if not (seasons := league["seasons"]):
        return framed("divisions", league, season=None, waiting=waiting)
    number = request.args.get("season", len(seasons), type=int)
    if not 1 <= number <= len(seasons):
        raise NotFound(f"season {number} has not begun")
    season = seasons[number - 1]
    shown = once(("divisions", number), lambda: _divisions(season)).page(me)
    rows = {
        table: once(("table", table), partial(_table, league, season, division)).whole(me)
        for division in shown.rows
        for table in [division["tournament"]]
    }
    tournaments = {id: _snapshot(league["id"]).read(read_tournament, id) for id in rows}
    mine = (d["tournament"] for d in seasons[-1]["divisions"] if me in d["players"])
    return framed(
        "divisions",
        league,
        season=season,
        coming=_coming_round(league, me),
        divisions=shown,
        tournaments=tournaments,
        # Those that the season was played with, which need not be the league's of today.
        tiebreaks=list(
            dict.fromkeys(t for each in tournaments.values() for t in each["tiebreaks"])
        ),
        rows=rows,
        outcome=_snapshot(id).read(queries.outcome, id, number),
        waiting=waiting,
        awaits=next(mine, None),
    )


def _own_division(league: LeagueView, season: int, me: str | None) -> str | None:
    divisions = (d for each in league["seasons"][season - 1 : season] for d in each["divisions"])
    return next((division["name"] for division in divisions if me in division["players"]), None)


def _coming_round(league: LeagueView, me: str | None) -> fixtures.FixtureRound | None:
    """The next that has a date, in the visitor's division or else in the top one."""
    if league["status"] != "playing" or not league["round_starts"]:
        return None
    id, season = league["id"], league["season"]
    listed = _snapshot(id).read(fixtures.read, id, season, _own_division(league, season, me))
    return next((r for r in listed["rounds"] if r["starts_at"] and not r["started_at"]), None)


@pages.get("/leagues/<id>/fixtures")
def fixture_list(id: str) -> str:
    league, me = read_followed(id), visitor.name()
    wanted = checked(FixturesQuery, season=asked("season"), division=asked("division"))
    latest = league["season"] + (league["status"] in ("open", "between-seasons"))
    season = wanted.get("season", latest)
    division = wanted.get("division") or _own_division(league, season, me)
    listed = _snapshot(id).read(fixtures.read, id, season, division)
    games = max((len(round["pairings"]) for round in listed["rounds"]), default=0)
    rounds = LongTable(listed["rounds"], lambda _: (), size=ROWS_ON_A_PAGE * 2 // max(1, games))
    begun = league["seasons"][season - 1 : season]
    return framed(
        "fixtures",
        league,
        fixtures=listed,
        rounds=rounds.page(None),
        seasons=range(1, latest + 1),
        divisions=[division["name"] for each in begun for division in each["divisions"]],
    )


def _waiting(league: LeagueView) -> LongTable[Member]:
    """The members who are in no division of the latest season."""
    latest = [division for season in league["seasons"][-1:] for division in season["divisions"]]
    placed = {player for division in latest for player in division["players"]}
    members = [member for member in league["members"] if member["name"] not in placed]
    members.sort(key=lambda member: -member["rating"])
    return LongTable(members, lambda member: (member["name"],), parameter="waiting")


def _divisions(season: SeasonView) -> LongTable[DivisionView]:
    largest = max((len(division["players"]) for division in season["divisions"]), default=1)
    return LongTable(
        season["divisions"],
        lambda division: division["players"],
        size=max(1, ROWS_ON_A_PAGE // largest),
        name_of=lambda division: division["name"],
    )


def _table(league: LeagueView, season: SeasonView, division: DivisionView) -> LongTable[Row]:
    read = _snapshot(league["id"]).read
    table = division.get("standings") or read(current_standings, division["tournament"])
    outcome = read(queries.outcome, league["id"], season["number"])
    zones = dict.fromkeys(outcome["up"], "up") | dict.fromkeys(outcome["down"], "down")
    absences = dict.fromkeys(outcome["left_out"], "idle")
    rows = [
        {**row, "zone": zones.get(row["player"]), "absence": absences.get(row["player"])}
        for row in tables.explained(
            table, read(read_tournament, division["tournament"])["tiebreaks"]
        )
    ]
    return LongTable(rows, player_in, size=max(1, len(rows)))


@pages.get("/leagues/<id>/log")
def log(id: str) -> str:
    league = read_followed(id)
    wanted = asked_page(LogQuery, order="newest", version=asked("version"))
    with backend().connection() as connection:
        page = queries.directors_log(connection, id, wanted)
    return framed("log", league, page=page)


@pages.get("/leagues/<id>/direct")
def direct(id: str) -> str:
    league = read_followed(id)
    require_director(league)
    left_out = _snapshot(id).read(queries.outcome, id)["left_out"]
    return framed("direct", league, tiebreaks=TIEBREAKS, left_out=left_out)
