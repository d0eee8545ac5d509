"""Routes for problems."""

from dataclasses import asdict
from typing import Any

from marshmallow import Schema, fields, validate

from wyps._engine.position import Position
from wyps._engine.problems.problem import GOALS, GRADES, Line
from wyps._services.bots import questions
from wyps._services.core.paging import Page
from wyps._services.core.projection import Document
from wyps._services.study.problems import solving, stock
from wyps._services.web.http.context import backend
from wyps._services.web.http.fields import PageQuery, about, one_of, page_schema
from wyps._services.web.http.routes import Routes
from wyps._services.web.limits.declared import QUESTIONS
from wyps._services.web.schemas.games import PositionSchema

route = Routes("problems", "Positions with a forced win, to solve.")


def _move(**options: Any) -> fields.String:
    return fields.String(validate=validate.Length(max=2000), **options)


class SetProblemSchema(Schema):
    id = fields.String(required=True)
    position = fields.Nested(PositionSchema, required=True)
    goal = one_of(GOALS, required=True)
    grade = fields.Integer(required=True, metadata=about("From 1, the easiest, to 5."))
    solutions = fields.Integer(required=True, metadata=about("How many first moves win."))
    game = fields.String(required=True, allow_none=True, metadata=about("Where it arose."))


class ProblemsQuery(PageQuery):
    grade = fields.Integer(validate=validate.OneOf(GRADES))


class AttemptSchema(Schema):
    moves = fields.List(
        _move(),
        required=True,
        validate=validate.Length(1, 2),
        metadata=about("Your first move, and then also your second."),
    )


class VerdictSchema(Schema):
    correct = fields.Boolean(required=True)
    solved = fields.Boolean(required=True)
    reply = fields.String(required=True, allow_none=True, metadata=about("The best defence."))
    position = fields.Nested(PositionSchema, required=True)
    detail = fields.String(required=True)


class HintsQuery(Schema):
    after = _move(load_default=None, metadata=about("A correct first move, for the second."))


class HintSchema(Schema):
    text = fields.String(required=True)
    cells = fields.List(fields.String(), required=True)


class HintsSchema(Schema):
    hints = fields.List(fields.Nested(HintSchema), required=True)


def _find(id: str) -> stock.Stocked:
    with backend().connection() as connection:
        return stock.find(connection, id)


@route("GET /problems", page_schema(SetProblemSchema), query=ProblemsQuery)
def list_problems(query: dict[str, Any]) -> Page:
    """List problems, easiest first."""
    with backend().connection() as connection:
        return stock.series(connection, query)


@route("GET /problems/daily", SetProblemSchema, also={404: "There are no problems yet."})
def get_daily_problem() -> Document:
    """Read today's problem. It changes at midnight, UTC."""
    with backend().connection() as connection:
        return stock.of_the_day(connection).shown()


@route("GET /problems/<id>", SetProblemSchema)
def get_problem(id: str) -> Document:
    """Read a problem."""
    return _find(id).shown()


@route("POST /problems/<id>/attempts", VerdictSchema, body=AttemptSchema, limits=[QUESTIONS])
def attempt_problem(id: str, body: dict[str, Any]) -> Document:
    """Try a solution, and get the defence to it. Nothing is kept."""
    return asdict(solving.judge(_find(id).problem, body["moves"], _refutation))


def _refutation(position: Position) -> Line | None:
    try:
        line = questions.ask(backend(), "defence", position)["line"]
    except questions.Unanswered:
        return None
    return Line(**line) if line else None


@route("GET /problems/<id>/hints", HintsSchema, query=HintsQuery)
def get_hints(id: str, query: dict[str, Any]) -> Document:
    """Read the hints, from the vaguest to the whole move."""
    return {"hints": solving.hints(_find(id).problem, query["after"])}
