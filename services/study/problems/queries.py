"""Reading problems: one, the series, and that of the day."""

from typing import Any, TypedDict

import msgspec

from wyps._engine.problems.problem import Problem
from wyps._events.connection import Connection
from wyps._services.core.paging import Page, PageFilter, page_of, read_cursor
from wyps._services.core.refusals import NotFound
from wyps._services.study.problems import stock


class ProblemView(TypedDict):
    """A problem without its answers."""

    id: str
    position: dict[str, Any]
    goal: str
    grade: int
    solutions: int
    game: str | None


class ProblemFilter(PageFilter, total=False):
    grade: int


def read(connection: Connection, id: str) -> ProblemView:
    return _view(*_row(connection, id))


def with_answers(connection: Connection, id: str) -> Problem:
    return msgspec.convert(_row(connection, id)[1], Problem)


def series(connection: Connection, filter: ProblemFilter) -> Page[ProblemView]:
    """Easiest first."""
    after = read_cursor(filter["after"], tuple[int, str]) if "after" in filter else (-1, "")
    rows = connection.execute(
        """
        SELECT id, problem, game, difficulty FROM problems
        WHERE (difficulty, id) > (%s, %s) AND grade = coalesce(%s, grade)
        ORDER BY difficulty, id LIMIT %s + 1
        """,
        (*after, filter.get("grade"), filter["limit"]),
    )
    return page_of([(_view(*row[:3]), row[3], row[0]) for row in rows], filter["limit"])


def of_the_day(connection: Connection) -> ProblemView:
    if problem := of_the_day_if_any(connection):
        return problem
    raise NotFound("there are no problems yet: a bot worker stocks them when it starts")


def of_the_day_if_any(connection: Connection) -> ProblemView | None:
    id = stock.chosen_for_today(connection)
    return read(connection, id) if id else None


def _row(connection: Connection, id: str) -> tuple[Any, ...]:
    row = connection.execute(
        "SELECT id, problem, game FROM problems WHERE id = %s", (id,)
    ).fetchone()
    if row is None:
        raise NotFound(f"there is no problem {id[:40]!r}")
    return row


def _view(id: str, stored: object, game: str | None) -> ProblemView:
    problem = msgspec.convert(stored, Problem)
    return {
        "id": id,
        "position": problem.position,
        "goal": problem.goal,
        "grade": problem.grade,
        "solutions": len(problem.solutions),
        "game": game,
    }
