"""The bots' ladder, and the games behind each of its rows."""

from flask import Blueprint, render_template

from wyps._services.ladder import queries, terms
from wyps._services.web.api.ladder import LadderGamesQuery
from wyps._services.web.http.context import backend
from wyps._services.web.site.address import asked, asked_page

pages = Blueprint("ladder_pages", __name__)


@pages.get("/ladder")
def ladder() -> str:
    filter = asked_page(
        LadderGamesQuery, player=asked("player"), version=asked("version"), limit=12
    )
    with backend().connection() as connection:
        standings, page = queries.standings(connection), queries.games_of(connection, filter)
    rows = [*standings["items"], *standings["anchors"]]
    return render_template("ladder.html", rows=rows, page=page, filter=filter, terms=terms)
