"""The problems that the server has."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

import msgspec
from psycopg.types.json import Json

from wyps._engine.problems.problem import Problem
from wyps._events.connection import Connection
from wyps._services.core.paging import Page, page_of, read_cursor
from wyps._services.core.projection import Document
from wyps._services.core.refusals import NotFound

_DAY = 86_400_000
_GRADE_OF_THE_DAY = 3


@dataclass(frozen=True)
class Stocked:
    id: str
    problem: Problem
    game: str | None

    def shown(self) -> Document:
        problem = self.problem
        return {
            "id": self.id,
            "position": problem.position,
            "goal": problem.goal,
            "grade": problem.grade,
            "solutions": len(problem.solutions),
            "game": self.game,
        }


def add(connection: Connection, problem: Problem, game: str | None = None) -> None:
    id = sha256(json.dumps(problem.position, sort_keys=True).encode()).hexdigest()[:12]
    connection.execute(
        "INSERT INTO problems VALUES (%s, %s, %s, %s, %s) ON CONFLICT DO NOTHING",
        (id, problem.grade, problem.difficulty, Json(problem, msgspec.json.encode), game),
    )


def find(connection: Connection, id: str) -> Stocked:
    row = connection.execute(
        "SELECT id, problem, game FROM problems WHERE id = %s", (id,)
    ).fetchone()
    if row is None:
        raise NotFound(f"there is no problem {id[:40]!r}")
    return _stocked(*row)


def series(connection: Connection, query: Mapping[str, Any]) -> Page:
    after = read_cursor(query["after"], tuple[int, str]) if "after" in query else (-1, "")
    rows = connection.execute(
        """
        SELECT id, problem, game, difficulty FROM problems
        WHERE (difficulty, id) > (%s, %s) AND grade = coalesce(%s, grade)
        ORDER BY difficulty, id LIMIT %s + 1
        """,
        (*after, query.get("grade"), query["limit"]),
    )
    keyed = [(_stocked(*row[:3]).shown(), row[3], row[0]) for row in rows]
    return page_of(keyed, query["limit"])


def of_the_day(connection: Connection) -> Stocked:
    """The first to ask on a day, in UTC, fixes it: that which has waited longest for its turn."""
    today = "SELECT problem FROM daily_problems WHERE day = now_ms() / %s"
    if (row := connection.execute(today, (_DAY,)).fetchone()) is None:
        row = connection.execute(
            """
            INSERT INTO daily_problems
            SELECT now_ms() / %s, id FROM problems
            LEFT JOIN (
                SELECT problem AS id, max(day) AS last FROM daily_problems GROUP BY problem
            ) AS used USING (id)
            ORDER BY last NULLS FIRST, grade < %s, id LIMIT 1
            ON CONFLICT (day) DO UPDATE SET problem = daily_problems.problem RETURNING problem
            """,
            (_DAY, _GRADE_OF_THE_DAY),
        ).fetchone()
    if row is None:
        raise NotFound("there are no problems yet: a bot worker stocks them when it starts")
    return find(connection, row[0])


def _stocked(id: str, problem: object, game: str | None) -> Stocked:
    return Stocked(id, msgspec.convert(problem, Problem), game)
