"""A game's page and its picture, and lists of games."""

from math import inf

from flask import Blueprint, Response, redirect, render_template, request
from werkzeug.wrappers import Response as AnyResponse

from wyps._engine.board import COLOURS, Colour
from wyps._events.connection import now
from wyps._services.competitions.calls import queries as calls
from wyps._services.competitions.tournaments import queries as tournaments
from wyps._services.games import queries
from wyps._services.lexicons import queries as lexicons
from wyps._services.ratings import profiles
from wyps._services.web.http.context import backend, site
from wyps._services.web.schemas.games import GamesQuery, PlyQuery, as_api_shows
from wyps._services.web.site import drawing, visitor
from wyps._services.web.site.address import asked, asked_page, checked

pages = Blueprint("game_pages", __name__)


@pages.get("/games")
def games() -> str:
    status = asked("status") or "playing"
    filter = asked_page(GamesQuery, status=status, variant=asked("variant"), limit=24)
    with backend().connection() as connection:
        page = queries.search(connection, filter)
    return render_template("games.html", page=page, status=status)


@pages.get("/games/<id>")
def game(id: str) -> str:
    me, tournament, call = visitor.current(), None, None
    with backend().connection() as connection:
        game = queries.read(connection, id)
        lexicon = lexicons.read(connection, game["lexicon"])
        players = {c: profiles.read(connection, name) for c in COLOURS if (name := game[c])}
        colour = next((colour for colour in COLOURS if me and game[colour] == me.name), None)
        if game["tournament"]:
            tournament = tournaments.heading(connection, game["tournament"])
        if tournament and me and colour:
            waiting = calls.open_calls(connection, tournament["id"], me.id)
            call = next((c for c in waiting if (c["game"], c["player"]) == (id, me.name)), None)
        time = now(connection)
    return render_template(
        "game.html",
        game=game,
        game_for_script=as_api_shows(game),
        colour=colour,
        now=time,
        lexicon=lexicon,
        players=players,
        tournament=tournament,
        directs=tournament and visitor.directs(tournament),
        call=call,
        site=site(),
    )


@pages.get("/games/<id>/board.svg")
def picture(id: str) -> Response:
    ply = checked(PlyQuery, ply=asked("ply")).get("ply")
    with backend().connection() as connection:
        game = queries.read(connection, id, ply)
    style = drawing.stylesheet(dark=asked("theme") == "dark")
    response = Response(
        drawing.board_of_game(game, labels=True, style=style), mimetype="image/svg+xml"
    )
    response.headers["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'"
    response.headers["Cache-Control"] = "no-cache"
    response.add_etag()
    response.make_conditional(request)
    return response


@pages.get("/next")
def next_game() -> AnyResponse:
    """The game in which it is the visitor's turn and time runs out soonest."""
    me = visitor.required().name
    with backend().connection() as connection:
        waiting = queries.search(connection, {"to_move": me, "limit": 200}).items
    others = [game for game in reversed(waiting) if game["id"] != asked("from")]
    return redirect(f"/games/{min(others, key=_flag_falls)['id']}" if others else "/")


def _flag_falls(game: queries.GameView) -> float:
    clock = game["clock"]
    if not (clock and clock["running_since"]):
        return inf
    mover: Colour = game["position"]["to_move"]
    return clock["running_since"] + clock[mover]
