"""Tournaments: finding, creating, following and directing them."""

from hashlib import sha256
from math import ceil

from flask import Blueprint, Response, after_this_request, render_template, request

from wyps._services.competitions.tournaments import summary
from wyps._services.competitions.tournaments.terms import TIEBREAKS
from wyps._services.core.projection import Document
from wyps._services.core.refusals import NotAllowed, NotFound
from wyps._services.web.http.context import backend
from wyps._services.web.site import tables, visitor
from wyps._services.web.site.reads import asked, asked_page, items, read

pages = Blueprint("tournament_pages", __name__)

_BOARDS_ON_A_WALL = 36
_STAMP = "X-Page-Stamp"


@pages.before_request
def skip_if_unchanged() -> Response | None:
    """A hall full of open pages asks again and again, and a large table is slow to draw."""
    arguments, seen = request.view_args or {}, request.headers.get(_STAMP)
    shows_moves = "game" in arguments or request.path.endswith("/boards")
    if seen is None or "id" not in arguments or shows_moves:
        return None
    with backend().connection() as connection:
        tournament = summary.read(connection, arguments["id"])
    stamp = sha256(repr((tournament, _hall(tournament), visitor.current())).encode()).hexdigest()

    @after_this_request
    def stamped(response: Response) -> Response:
        response.headers[_STAMP] = stamp
        return response

    return Response(status=204) if stamp == seen else None


@pages.get("/tournaments")
@pages.get("/leagues")
def events() -> str:
    page = asked_page(request.path, status=asked("status"), director=asked("director"), limit=30)
    return render_template("events.html", page=page, kind=request.path.strip("/s"))


@pages.get("/tournaments/new")
def new_tournament() -> str:
    visitor.required()
    return render_template("tournament/new.html", lexicons=items("/lexicons"), tiebreaks=TIEBREAKS)


def require_director(event: Document) -> None:
    visitor.required()
    if not visitor.directs(event):
        raise NotAllowed("only a director of this event can open that page")


def _hall(tournament: Document) -> dict[str, list[Document]]:
    path, league = f"/tournaments/{tournament['id']}", tournament["league"]
    announcements = items(f"{path}/announcements")
    of_league = items(f"/leagues/{league}/announcements") if league else []
    return {
        "announcements": announcements,
        "pinned": [note for note in (*of_league, *announcements) if note["pinned"]],
        "calls": items(f"{path}/calls") if visitor.directs(tournament) else [],
    }


def _page(tab: str, tournament: Document, **more: object) -> str:
    path, me = f"/tournaments/{tournament['id']}", visitor.name()
    everyone = (*tournament["entrants"], *tournament["pending"])
    return render_template(
        f"tournament/{tab}.html",
        event=tournament,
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
        **_hall(tournament),
        **more,
    )


def _asked_round(tournament: Document) -> int:
    """By default the first that is still being played, or else the last."""
    rounds = list(enumerate(tournament["rounds"], 1))
    running = (n for n, r in rounds if any(p["game"] and not p["reason"] for p in r["pairings"]))
    number = request.args.get("round", type=int) or next(running, len(rounds))
    if rounds and not 1 <= number <= len(rounds):
        raise NotFound(f"round {number} has not been paired")
    return number if rounds else 0


@pages.get("/tournaments/<id>")
def standings(id: str) -> str:
    tournament, round = read(f"/tournaments/{id}"), asked("round")
    table = read(f"/tournaments/{id}/standings", round=round) if round else tournament
    rows = tables.explained(table["standings"], tournament["tiebreaks"])
    rounds = tables.bracket(tournament) if tournament["format"] == "knockout" else []
    return _page("standings", tournament, rows=rows, bracket=rounds, round=table.get("round"))


@pages.get("/tournaments/<id>/pairings")
def pairings(id: str) -> str:
    tournament = read(f"/tournaments/{id}")
    return _page("pairings", tournament, round=_asked_round(tournament))


@pages.get("/tournaments/<id>/boards")
def boards(id: str) -> str:
    tournament = read(f"/tournaments/{id}")
    round = _asked_round(tournament)
    pairs = tournament["rounds"][round - 1]["pairings"] if round else []
    ids = [pair["game"] for pair in pairs if pair["game"]]
    walls = ceil(len(ids) / _BOARDS_ON_A_WALL)
    wall = max(1, min(request.args.get("wall", 1, type=int), walls))
    shown = ids[(wall - 1) * _BOARDS_ON_A_WALL : wall * _BOARDS_ON_A_WALL]
    games = [read(f"/games/{game}") for game in shown]
    return _page("boards", tournament, round=round, games=games, wall=wall, walls=walls)


@pages.get("/tournaments/<id>/crosstable")
def cross_table(id: str) -> str:
    rows = read(f"/tournaments/{id}/crosstable")["rows"]
    return _page("crosstable", read(f"/tournaments/{id}"), rows=rows)


@pages.get("/tournaments/<id>/log")
def log(id: str) -> str:
    return _page("log", read(f"/tournaments/{id}"), page=asked_page(f"/tournaments/{id}/log"))


@pages.get("/tournaments/<id>/direct")
def direct(id: str) -> str:
    tournament = read(f"/tournaments/{id}")
    require_director(tournament)
    return _page("direct", tournament, tiebreaks=TIEBREAKS)


@pages.get("/tournaments/<id>/direct/<game>")
def rule(id: str, game: str) -> str:
    tournament, found = read(f"/tournaments/{id}"), read(f"/games/{game}")
    require_director(tournament)
    if found["tournament"] != id:
        raise NotFound("this tournament has no such game")
    return _page("rule", tournament, game=found)
