"""Problems, and the analysis board."""

import msgspec
from flask import Blueprint, render_template, request

from wyps._engine.errors import InvalidPosition
from wyps._engine.position import Position
from wyps._engine.variants import VARIANTS, variant_named
from wyps._services.core.projection import Document
from wyps._services.core.refusals import Invalid
from wyps._services.games import queries as games
from wyps._services.lexicons import queries as lexicons
from wyps._services.lexicons.queries import LexiconView
from wyps._services.study import analysis
from wyps._services.study.problems import queries, solved
from wyps._services.study.problems.queries import ProblemView
from wyps._services.web.api.problems import ProblemsQuery
from wyps._services.web.http.context import backend
from wyps._services.web.schemas.games import PlyQuery
from wyps._services.web.site import visitor
from wyps._services.web.site.address import asked, asked_id, asked_page, checked

pages = Blueprint("study_pages", __name__)


def _lexicon(variant: str, id: str | None = None) -> LexiconView:
    with backend().connection() as connection:
        return lexicons.read(connection, id or VARIANTS[variant].lexicon.digest)


def _solved(*problems: ProblemView | None) -> list[str]:
    if (player := visitor.current()) is None:
        return []
    with backend().connection() as connection:
        return solved.among(connection, player.id, [each["id"] for each in problems if each])


@pages.get("/problems")
def problems() -> str:
    grade = request.args.get("grade", 1, type=int)
    with backend().connection() as connection:
        page = queries.series(connection, asked_page(ProblemsQuery, grade=grade, limit=24))
        daily = queries.of_the_day_if_any(connection)
    return render_template(
        "problems.html", daily=daily, grade=grade, page=page, solved=_solved(daily, *page.items)
    )


@pages.get("/problems/<id>")
def problem(id: str) -> str:
    with backend().connection() as connection:
        problem = queries.of_the_day(connection) if id == "daily" else queries.read(connection, id)
        series = queries.series(connection, {"grade": problem["grade"], "limit": 200})
    return render_template(
        "problem.html",
        problem=problem,
        is_daily=id == "daily",
        series=[other["id"] for other in series.items],
        solved=_solved(problem, *series.items),
        lexicon=_lexicon(problem["position"]["variant"]),
    )


@pages.get("/analysis")
def analysis_board() -> str:
    """A line of `moves`: from a game's ply, from a position in the address, or from a deal."""
    game = None
    if id := asked_id("game"):
        ply = checked(PlyQuery, ply=asked("ply")).get("ply")
        with backend().connection() as connection:
            game = games.read(connection, id, ply)
            positions = games.positions_of(connection, id)[: game["ply"] + 1]
        lexicon = _lexicon(game["variant"], game["lexicon"])
    if game and game["started_at"]:
        start, line = positions[-1], list(map(analysis.reached, positions, [None, *game["moves"]]))
    else:
        given, lexicon = (positions[0], lexicon) if game else _set_up()
        start, dealt = analysis.step(given, None)
        game, line = None, [dealt]
    line += analysis.line_from(start, asked("moves") or "")
    return render_template("analysis.html", game=game, line=list(map(vars, line)), lexicon=lexicon)


def _set_up() -> tuple[Position, LexiconView]:
    try:
        if text := asked("position"):
            fields = msgspec.json.decode(text, type=Document)
            lexicon = _lexicon(variant_named(fields.get("variant")).name, asked_id("lexicon"))
            with backend().connection() as connection:
                return analysis.set_up(connection, fields, lexicon["id"]), lexicon
        empty = Position.empty(
            asked("variant") or "standard", request.args.get("size", 7, type=int)
        )
    except (InvalidPosition, msgspec.MsgspecError, RecursionError) as error:
        raise Invalid(f"this position cannot be set up: {error}") from None
    return empty, _lexicon(empty.variant)
