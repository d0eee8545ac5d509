"""A game's page and its picture, and lists of games."""

from flask import Blueprint, Response, redirect, render_template, request
from werkzeug.wrappers import Response as AnyResponse

from wyps._events.connection import Connection, now
from wyps._services.competitions.calls import queries as calls
from wyps._services.competitions.tournaments import queries as tournaments
from wyps._services.core import outages
from wyps._services.core.paging import Page
from wyps._services.games import queries, rulings
from wyps._services.lexicons import queries as lexicons
from wyps._services.ratings import queries as ratings
from wyps._services.web.http.any_origin import for_any_origin
from wyps._services.web.http.context import backend, site
from wyps._services.web.schemas.games import GamesQuery, PlyQuery, as_api_shows
from wyps._services.web.site import arenas, chat, drawing, next_round, snapshots, turns, visitor
from wyps._services.web.site.address import asked, asked_page, checked
from wyps._services.web.site.pages import real_boards

pages = Blueprint("game_pages", __name__)

_MOST_OUTAGES = 1000
_ON_A_PAGE = 24


@pages.get("/games")
def games() -> str:
    status = asked("status") or "playing"
    filter = asked_page(GamesQuery, status=status, variant=asked("variant"), limit=_ON_A_PAGE)
    if status == "playing" and "after" not in filter:
        page = snapshots.followed("games").read(_newest_running, filter.get("variant"))
    else:
        with backend().connection() as connection:
            page = queries.search(connection, filter)
    return render_template("games.html", page=page, status=status)


def _newest_running(connection: Connection, variant: str | None) -> Page[queries.GameView]:
    filter: queries.GameFilter = {"status": "playing", "limit": _ON_A_PAGE}
    return queries.search(connection, {**filter, "variant": variant} if variant else filter)


@pages.get("/games/<id>")
def game(id: str) -> str:
    """A whole field asks for this page at the start of a round, so it reads little."""
    me, tournament, call, outlook, in_arena = visitor.current(), None, None, None, None
    with backend().connection() as connection:
        game, seats = queries.read_with_seats(connection, id)
        rated = ratings.of_players(connection, list(seats.values()))
        time = now(connection)
        since = game["clock"] and game["clock"]["running_since"]
        credited = outages.latest(connection, since, _MOST_OUTAGES) if since else []
        is_annulled = game["reason"] == "annulled" and not game["tournament"]
        annulment = rulings.standing(connection, id) if is_annulled else None
    if game["over_the_board"] and game["tournament"]:
        return real_boards.game_page(id, game["tournament"])
    colour = next((colour for colour, player in seats.items() if me and player == me.id), None)
    if game["tournament"]:
        looks_ahead = bool(colour and game["ended_at"])
        snapshot = snapshots.current("tournament", game["tournament"], needs_results=looks_ahead)
        tournament = snapshot.read(tournaments.read, game["tournament"])
        lexicon = snapshot.read(lexicons.read, game["lexicon"])
        if me and colour:
            call = _open_call(game["tournament"], id, me)
        if tournament["format"] == "arena":
            in_arena = arenas.around(snapshot, tournament, game, colour and game[colour])
        if me and looks_ahead:
            outlook = next_round.outlook(snapshot, tournament, me.name, id)
            if not (in_arena and in_arena.is_passing_through):
                snapshots.followed("tournament", game["tournament"])
    else:
        with backend().connection() as connection:
            lexicon = lexicons.read(connection, game["lexicon"])
    return render_template(
        "game.html",
        game=game,
        game_for_script=as_api_shows(game) | {"outages": credited},
        colour=colour,
        now=time,
        lexicon=lexicon,
        ratings={colour: rated[player][game["variant"]] for colour, player in seats.items()},
        outlook=outlook,
        awaits=colour and tournament and " ".join(tournament["playoffs"]),
        in_arena=in_arena,
        tournament=tournament,
        directs=tournament and visitor.may_direct(tournament),
        call=call,
        chat=colour and chat.for_page(game, seats, colour, time),
        annulment=annulment,
        site=site(),
    )


def _open_call(tournament: str, game: str, me: visitor.Visitor) -> calls.Call | None:
    if not snapshots.follow_if_any("calls", game):
        return None
    with backend().connection() as connection:
        waiting = calls.open_calls(connection, tournament, me.id)
    return next((c for c in waiting if (c["game"], c["player"]) == (game, me.name)), None)


@pages.get("/games/<id>/board.svg")
@for_any_origin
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
    """The next game in which it is the visitor's turn."""
    mine: queries.GameFilter = {"to_move": visitor.required().name, "limit": 200}
    with backend().connection() as connection:
        page = queries.search(connection, mine)
        waiting = list(page.items)
        while page.next:
            page = queries.search(connection, {**mine, "after": page.next})
            waiting += page.items
    id = turns.next_after(waiting, asked("from"))
    return redirect(f"/games/{id}" if id else "/")
