"""Adding to the server's problems, and choosing that of the day."""

import json
from hashlib import sha256

import msgspec
from psycopg.types.json import Json

from wyps._engine.problems.problem import Problem
from wyps._events.connection import Connection

_DAY = 86_400_000
_GRADE_OF_THE_DAY = 3


def add(connection: Connection, problem: Problem, game: str | None = None) -> None:
    id = sha256(json.dumps(problem.position, sort_keys=True).encode()).hexdigest()[:12]
    connection.execute(
        "INSERT INTO problems VALUES (%s, %s, %s, %s, %s) ON CONFLICT DO NOTHING",
        (id, problem.grade, problem.difficulty, Json(problem, msgspec.json.encode), game),
    )


def chosen_for_today(connection: Connection) -> str | None:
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
    return row[0] if row else None
