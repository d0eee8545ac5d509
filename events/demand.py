"""How much due work a queue has, for sizing its workers and for turning more away."""

from dataclasses import dataclass

from wyps._events.connection import Connection, one


@dataclass(frozen=True)
class Line:
    """The due jobs of one priority that no worker has taken."""

    jobs: int
    oldest_ms: int


def line_at(connection: Connection, queue: str, priority: int) -> Line:
    """Jobs that have been tried are left out: their age says nothing of the workers' speed."""
    found = connection.execute(
        """
        SELECT count(*), coalesce((SELECT now_ms()) - min(due), 0) FROM jobs
        WHERE queue = %s AND priority = %s AND due <= (SELECT now_ms())
        AND attempts = 0 AND lease IS NULL
        """,
        (queue, priority),
    )
    return Line(*one(found))


def due_before(connection: Connection, queue: str, priority: int) -> int:
    """The jobs that are more urgent than this, and are running or waiting."""
    found = connection.execute(
        "SELECT count(*) FROM jobs WHERE queue = %s AND priority < %s AND due <= (SELECT now_ms())",
        (queue, priority),
    )
    return int(one(found)[0])
