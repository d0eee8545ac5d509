"""The report on a player's moves."""

from typing import NamedTuple

from flask import Blueprint, render_template

from wyps._engine.fair_play.measure import RANKED
from wyps._engine.fair_play.weighing import HASTY_SECONDS
from wyps._services.moderation.fair_play import report
from wyps._services.web.http.context import backend
from wyps._services.web.limits.declared import QUESTIONS, limited
from wyps._services.web.schemas.fair_play import FairPlayQuery
from wyps._services.web.site import snapshots, visitor
from wyps._services.web.site.address import asked, checked

pages = Blueprint("fair_play_pages", __name__)


class _Wording(NamedTuple):
    name: str
    meaning: str
    pattern: str = "{:.0%}"


_FIGURES = {
    "rare_words": _Wording("Rare words", "Only large dictionaries have them."),
    "hardness": _Wording(
        "Hardness", "Letters after the third, and from the board after the first.", "{:.1f}"
    ),
    "most_stones": _Wording("Most stones", "No move would have gained more."),
    "top_three": _Wording("Engine's top three", "Among all the moves there were."),
    "loss": _Wording("Loss", "The chance of winning that a move gives up.", "{:.1%}"),
    "seconds": _Wording("Time", "The median, for a move.", "{:,.1f}\N{NO-BREAK SPACE}s"),
    "hasty": _Wording("Hasty finds", f"No everyday word, in under {HASTY_SECONDS} seconds."),
}


@pages.get("/players/<name>/fair-play")
@limited(QUESTIONS)
def fair_play(name: str) -> str:
    reader = visitor.required()
    wanted = checked(FairPlayQuery, **{key: asked(key) for key in ("tournament", "since", "until")})
    snapshots.follow("measuring")
    found = backend().transact(lambda transaction: report.on(transaction, reader.id, name, wanted))
    if found["status"] == "ready":
        snapshots.follows().clear()
    return render_template("fair_play.html", report=found, figures=_FIGURES, ranked=RANKED)
