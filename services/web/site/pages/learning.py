"""The rules and the tutorial."""

from collections import Counter, defaultdict

from flask import Blueprint, render_template

from wyps._engine.variants import VARIANTS
from wyps._services.core.refusals import NotFound
from wyps._services.lexicons import queries as lexicons
from wyps._services.web.http.context import backend
from wyps._services.web.site import lessons

pages = Blueprint("learning_pages", __name__)


@pages.get("/rules")
def rules() -> str:
    bags = {variant: _bag(variant) for variant in ("standard", "modern", "prime")}
    return render_template("rules.html", diagrams=lessons.diagrams(), bags=bags)


def _bag(variant: str) -> dict[int, list[str]]:
    """The letters by how many there are of each, the most common first."""
    letters = defaultdict(list)
    for letter, count in Counter(VARIANTS[variant].lexicon.stones).most_common():
        letters[count].append(letter)
    return letters


@pages.get("/learn")
@pages.get("/learn/<int:step>")
def tutorial(step: int = 1) -> str:
    steps = lessons.tutorial()
    if not 1 <= step <= len(steps):
        raise NotFound(f"the tutorial has {len(steps)} steps")
    lesson = steps[step - 1]
    with backend().connection() as connection:
        lexicon = lexicons.read(connection, VARIANTS[lesson.position.variant].lexicon.digest)
    return render_template(
        "learn.html",
        step=step,
        steps=steps,
        lesson=lesson,
        position=lesson.position.to_json(),
        lexicon=lexicon,
    )
