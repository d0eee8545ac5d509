"""A game's page and its picture, and lists of games."""

from datetime import datetime
from math import inf

from flask import Blueprint, Response, redirect, render_template, request
from werkzeug.wrappers import Response as AnyResponse

from wyps._engine.board import COLOURS
from wyps._events.connection import now
from wyps._services.competitions.tournaments import summary
from wyps._services.core.projection import Document
from wyps._services.web.http.context import backend, site
from wyps._services.web.site import drawing, visitor
from wyps._services.web.site.reads import asked, asked_page, items, read

pages = Blueprint("game_pages", __name__)


@pages.get("/games")
def games() -> str:
    status = asked("status") or "playing"
    page = asked_page("/games", status=status, variant=asked("variant"), limit=24)
    return render_template("games.html", page=page, status=status)


@pages.get("/games/<id>")
def game(id: str) -> str:
    game = read(f"/games/{id}")
    me, calls = visitor.name(), []
    colour = next((colour for colour in COLOURS if me and game[colour] == me), None)
    if game["tournament"] and colour:
        calls = items(f"/tournaments/{game['tournament']}/calls")
    with backend().connection() as connection:
        event = game["tournament"] and summary.read(connection, game["tournament"])
        time = now(connection)
    return render_template(
        "game.html",
        game=game,
        colour=colour,
        now=time,
        lexicon=read(f"/lexicons/{game['lexicon']}"),
        players={c: read(f"/players/{game[c]}") for c in COLOURS if game[c]},
        event=event,
        directs=event and visitor.directs(event),
        call=next((call for call in calls if (call["game"], call["player"]) == (id, me)), None),
        site=site(),
    )


@pages.get("/games/<id>/board.svg")
def picture(id: str) -> Response:
    game = read(f"/games/{id}", ply=asked("ply"))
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
    waiting = items("/games", to_move=visitor.required()["name"], limit=200)
    others = [game for game in reversed(waiting) if game["id"] != asked("from")]
    return redirect(f"/games/{min(others, key=_flag_falls)['id']}" if others else "/")


def _flag_falls(game: Document) -> float:
    clock = game["clock"]
    if not (clock and clock["running_since"]):
        return inf
    since = datetime.fromisoformat(clock["running_since"]).timestamp()
    return since + float(clock[game["position"]["to_move"]])
