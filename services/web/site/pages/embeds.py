"""Pages that another site may put in a frame.

`/embed/PAGE` runs the view of `/PAGE` for a stranger. Its template `extends layout()`, which here
is embed/layout.html. That shows only the page's block `tab`, or `embedded` if it has one.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from flask import Blueprint, g, render_template

from wyps._services.games import queries as games
from wyps._services.web.http.any_origin import for_any_origin
from wyps._services.web.site import snapshots
from wyps._services.web.site.pages import (
    calendars,
    championships,
    leagues,
    live,
    series,
    teams,
    tournaments,
)
from wyps._services.web.site.sharing import EMBED_ROOT

pages = Blueprint("embeds", __name__, url_prefix=EMBED_ROOT)


def game(id: str) -> str:
    found = snapshots.followed("board", id).read(games.read, id)
    return render_template("embed/game.html", game=found)


_EMBEDDED: dict[str, Callable[..., Any]] = {
    "/tournaments/<id>": tournaments.standings,
    "/tournaments/<id>/pairings": tournaments.pairings,
    "/tournaments/<id>/boards": tournaments.boards,
    "/tournaments/<id>/crosstable": tournaments.cross_table,
    "/tournaments/<id>/by-board": teams.by_board,
    "/leagues/<id>": leagues.divisions,
    "/leagues/<id>/fixtures": leagues.fixture_list,
    "/championships/<id>": championships.championship,
    "/series/<id>": series.table,
    "/clubs/<id>/calendar": calendars.of_club,
    "/games/<id>": game,
    "/live": live.stream_for_tabs,
}


def _for_a_stranger(view: Callable[..., Any]) -> Callable[..., Any]:
    # A sandboxed frame has no origin, so even its own page and stream are foreign to it.
    @for_any_origin
    @wraps(view)
    def served(**arguments: Any) -> Any:
        g.visitor = None
        return view(**arguments)

    return served


for rule, view in _EMBEDDED.items():
    pages.add_url_rule(rule, rule, _for_a_stranger(view))
