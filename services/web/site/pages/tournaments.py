"""Tournaments: finding, creating, following and directing them."""

from collections.abc import Sequence
from hashlib import sha256
from math import ceil

from flask import Blueprint, Response, after_this_request, render_template, request

from wyps._services.competitions.announcements import queries as announcements
from wyps._services.competitions.calls.queries import open_calls
from wyps._services.competitions.leagues.state import LEAGUES
from wyps._services.competitions.tournaments import queries
from wyps._services.competitions.tournaments.state import TOURNAMENTS
from wyps._services.competitions.tournaments.terms import TIEBREAKS
from wyps._services.competitions.tournaments.views import TournamentHeading, TournamentView
from wyps._services.core.refusals import NotFound
from wyps._services.games import queries as games
from wyps._services.web.http.context import backend
from wyps._services.web.http.fields import PageQuery
from wyps._services.web.schemas.tournaments import RoundQuery, TournamentsQuery
from wyps._services.web.site import tables, visitor
from wyps._services.web.site.address import asked, asked_page, checked
from wyps._services.web.site.pages.competitions import (
    LISTED_ON_A_PAGE,
    form_for_new,
    require_director,
)

pages = Blueprint("tournament_pages", __name__)

_BOARDS_ON_A_WALL = 36
_STAMP = "X-Page-Stamp"


@pages.before_request
def skip_if_unchanged() -> Response | None:
    """Open pages poll, and a large table is slow to render, so answer 204 if nothing changed."""
    arguments, seen = request.view_args or {}, request.headers.get(_STAMP)
    shows_moves = "game" in arguments or request.path.endswith("/boards")
    if seen is None or "id" not in arguments or shows_moves:
        return None
    with backend().connection() as connection:
        tournament = queries.heading(connection, arguments["id"])
    shown = (tournament, _messages(tournament), visitor.current())
    stamp = sha256(repr(shown).encode()).hexdigest()

    @after_this_request
    def stamped(response: Response) -> Response:
        response.headers[_STAMP] = stamp
        return response

    return Response(status=204) if stamp == seen else None


@pages.get("/tournaments")
def tournaments() -> str:
    filters = asked_page(
        TournamentsQuery, status=asked("status"), director=asked("director"), limit=LISTED_ON_A_PAGE
    )
    with backend().connection() as connection:
        page = queries.search(connection, **filters)
    return render_template("competitions.html", page=page, kind="tournament")


@pages.get("/tournaments/new")
def new_tournament() -> str:
    return form_for_new("tournament")


def _read(id: str) -> TournamentView:
    with backend().connection() as connection:
        return queries.read(connection, id)


def _messages(tournament: TournamentHeading | TournamentView) -> dict[str, Sequence[object]]:
    """The announcements, with the league's pinned ones, and for a director the open calls."""
    id, league = tournament["id"], tournament["league"]
    director = visitor.current() if visitor.directs(tournament) else None
    with backend().connection() as connection:
        own = announcements.listed(connection, TOURNAMENTS.stream(id))
        of_league = announcements.listed(connection, LEAGUES.stream(league)) if league else []
        return {
            "announcements": own,
            "pinned": [note for note in (*of_league, *own) if note["pinned"]],
            "calls": open_calls(connection, id, director.id) if director else [],
        }


def _page(tab: str, tournament: TournamentView, **more: object) -> str:
    path, me = f"/tournaments/{tournament['id']}", visitor.name()
    everyone = (*tournament["entrants"], *tournament["pending"])
    return render_template(
        f"tournament/{tab}.html",
        competition=tournament,
        path=path,
        tab=tab,
        me=me,
        directs=visitor.directs(tournament),
        entry=next((entrant for entrant in everyone if entrant["name"] == me), None),
        my_games=[
            pairing
            for round in tournament["rounds"]
            for pairing in round["pairings"]
            if pairing["game"] and not pairing["reason"]
            if me in (pairing["black"], pairing["white"])
        ],
        **_messages(tournament),
        **more,
    )


def _asked_round(tournament: TournamentView) -> int:
    """By default the first that is still being played, or else the last."""
    rounds = list(enumerate(tournament["rounds"], 1))
    running = (n for n, r in rounds if any(p["game"] and not p["reason"] for p in r["pairings"]))
    number = request.args.get("round", type=int) or next(running, len(rounds))
    if rounds and not 1 <= number <= len(rounds):
        raise NotFound(f"round {number} has not been paired")
    return number if rounds else 0


@pages.get("/tournaments/<id>")
def standings(id: str) -> str:
    tournament = _read(id)
    round, table = checked(RoundQuery, round=asked("round")).get("round"), tournament["standings"]
    if round is not None:
        with backend().connection() as connection:
            table = queries.table_after(connection, id, round)["standings"]
    rows = tables.explained(table, tournament["tiebreaks"])
    rounds = tables.bracket(tournament) if tournament["format"] == "knockout" else []
    return _page("standings", tournament, rows=rows, bracket=rounds, round=round)


@pages.get("/tournaments/<id>/pairings")
def pairings(id: str) -> str:
    tournament = _read(id)
    return _page("pairings", tournament, round=_asked_round(tournament))


@pages.get("/tournaments/<id>/boards")
def boards(id: str) -> str:
    tournament = _read(id)
    round = _asked_round(tournament)
    pairs = tournament["rounds"][round - 1]["pairings"] if round else []
    ids = [pair["game"] for pair in pairs if pair["game"]]
    walls = ceil(len(ids) / _BOARDS_ON_A_WALL)
    wall = max(1, min(request.args.get("wall", 1, type=int), walls))
    shown = ids[(wall - 1) * _BOARDS_ON_A_WALL : wall * _BOARDS_ON_A_WALL]
    with backend().connection() as connection:
        on_the_wall = games.read_each(connection, shown)
    return _page("boards", tournament, round=round, games=on_the_wall, wall=wall, walls=walls)


@pages.get("/tournaments/<id>/crosstable")
def cross_table(id: str) -> str:
    with backend().connection() as connection:
        rows = queries.cross_table(connection, id)
    return _page("crosstable", _read(id), rows=rows)


@pages.get("/tournaments/<id>/log")
def log(id: str) -> str:
    with backend().connection() as connection:
        page = queries.directors_log(connection, id, asked_page(PageQuery))
    return _page("log", _read(id), page=page)


@pages.get("/tournaments/<id>/direct")
def direct(id: str) -> str:
    tournament = _read(id)
    require_director(tournament)
    return _page("direct", tournament, tiebreaks=TIEBREAKS)


@pages.get("/tournaments/<id>/direct/<game>")
def rule(id: str, game: str) -> str:
    with backend().connection() as connection:
        tournament, found = queries.read(connection, id), games.read(connection, game)
    require_director(tournament)
    if found["tournament"] != id:
        raise NotFound("this tournament has no such game")
    return _page("rule", tournament, game=found)
