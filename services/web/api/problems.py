"""Routes for problems."""

from typing import Any

from marshmallow import Schema, fields, validate

from wyps._engine.position import Position
from wyps._engine.problems.problem import GOALS, GRADES, Line, Problem
from wyps._services.bots import questions
from wyps._services.core.paging import Page, PageFilter
from wyps._services.core.projection import Document
from wyps._services.core.refusals import Busy
from wyps._services.study.problems import queries, solved, solving
from wyps._services.study.problems.queries import ProblemFilter, ProblemView
from wyps._services.web.http.context import backend
from wyps._services.web.http.fields import PageQuery, Time, about, one_of, page_schema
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


class SolvedProblemSchema(Schema):
    id = fields.String(required=True)
    solved_at = Time(required=True)


class ProblemIdsSchema(Schema):
    problems = fields.List(
        fields.String(validate=validate.Length(max=40)),
        required=True,
        validate=validate.Length(max=1000),
    )


def _with_answers(id: str) -> Problem:
    with backend().connection() as connection:
        return queries.with_answers(connection, id)


@route("GET /problems", page_schema(SetProblemSchema), query=ProblemsQuery)
def list_problems(query: ProblemFilter) -> Page[ProblemView]:
    """List problems, easiest first."""
    with backend().connection() as connection:
        return queries.series(connection, query)


@route("GET /problems/daily", SetProblemSchema, also={404: "There are no problems yet."})
def get_daily_problem() -> ProblemView:
    """Read today's problem. It changes at midnight, UTC."""
    with backend().connection() as connection:
        return queries.of_the_day(connection)


@route("GET /problems/<id>", SetProblemSchema)
def get_problem(id: str) -> ProblemView:
    """Read a problem."""
    with backend().connection() as connection:
        return queries.read(connection, id)


@route("POST /problems/<id>/attempts", VerdictSchema, body=AttemptSchema, limits=[QUESTIONS])
def attempt_problem(id: str, body: dict[str, Any]) -> solving.Verdict:
    """Try a solution, and get the defence to it. Nothing is kept."""
    return solving.judge(_with_answers(id), body["moves"], _refutation)


@route("GET /me/solved", page_schema(SolvedProblemSchema), query=PageQuery, signed_in=True)
def list_solved_problems(caller: str, query: PageFilter) -> Page[dict[str, object]]:
    """List the problems that you have marked as solved."""
    with backend().connection() as connection:
        return solved.listed(connection, caller, query)


@route("POST /me/solved", ProblemIdsSchema, body=ProblemIdsSchema, signed_in=True)
def mark_problems_solved(caller: str, body: dict[str, Any]) -> Document:
    """Mark problems as solved, for yourself alone. The answer leaves out any unknown id."""
    with backend().connection() as connection:
        return {"problems": solved.mark(connection, caller, body["problems"])}


def _refutation(position: Position) -> Line | None:
    try:
        line = questions.ask(backend(), "defence", position)["line"]
    except Busy:
        return None
    return Line(**line) if line else None


@route("GET /problems/<id>/hints", HintsSchema, query=HintsQuery)
def get_hints(id: str, query: dict[str, Any]) -> Document:
    """Read the hints, from the vaguest to the whole move."""
    return {"hints": solving.hints(_with_answers(id), query["after"])}
