"""Problems, and the analysis board."""

import secrets

import msgspec
from flask import Blueprint, render_template, request

from wyps._engine.errors import InvalidPosition
from wyps._engine.lexicons.words import WordList
from wyps._engine.position import Position
from wyps._engine.variants import VARIANTS, variant_named
from wyps._services.core.projection import Document
from wyps._services.core.refusals import Invalid
from wyps._services.web.site.reads import asked, asked_id, asked_page, if_there, items, read

pages = Blueprint("study_pages", __name__)


def _lexicon(variant: str, id: str | None = None) -> Document:
    return read(f"/lexicons/{id or VARIANTS[variant].lexicon.digest}")


@pages.get("/problems")
def problems() -> str:
    grade = request.args.get("grade", 1, type=int)
    page = asked_page("/problems", grade=grade, limit=24)
    return render_template(
        "problems.html", daily=if_there("/problems/daily"), grade=grade, page=page
    )


@pages.get("/problems/<id>")
def problem(id: str) -> str:
    problem = read(f"/problems/{id}")
    series = [other["id"] for other in items("/problems", grade=problem["grade"], limit=200)]
    return render_template(
        "problem.html",
        problem=problem,
        is_daily=id == "daily",
        series=series,
        lexicon=_lexicon(problem["position"]["variant"]),
    )


@pages.get("/analysis")
def analysis() -> str:
    """From a game's ply, from a position in the address, or from a fresh deal."""
    game = read(f"/games/{asked_id('game')}", ply=asked("ply")) if asked("game") else None
    if game:
        position, lexicon = game["position"], _lexicon(game["variant"], game["lexicon"])
    else:
        position, lexicon = _set_up()
    return render_template("analysis.html", game=game, position=position, lexicon=lexicon)


def _set_up() -> tuple[Document, Document]:
    try:
        if text := asked("position"):
            fields = msgspec.json.decode(text, type=Document)
            lexicon = _lexicon(variant_named(fields.get("variant")).name, asked_id("lexicon"))
            # Any stones of that lexicon will do here. Its words are for the API to judge.
            stones = WordList(list, lexicon["stones"])
            return Position.from_json(fields, lexicon=stones).to_json(), lexicon
        empty = Position.empty(
            asked("variant") or "standard", request.args.get("size", 7, type=int)
        )
    except (InvalidPosition, msgspec.MsgspecError, RecursionError) as error:
        raise Invalid(f"this position cannot be set up: {error}") from None
    dealt = secrets.SystemRandom().sample(empty.unseen, empty.draws_due)
    return empty.refill("".join(dealt)).to_json(), _lexicon(empty.variant)
