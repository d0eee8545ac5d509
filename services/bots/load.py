"""What else is waiting for the bot workers, so that a long job can make way."""

import time
from dataclasses import dataclass

from wyps._events.connection import Connection, one
from wyps._services.core.job_kinds import JobKind

_CLAIMABLE = "queue = %(queue)s AND due <= (SELECT now_ms()) AND leased_until <= (SELECT now_ms())"
_MOST_COUNTED = 100
_LOOK_EVERY_SECONDS = 0.025


@dataclass(frozen=True)
class Load:
    priority: int
    # How often this job has been begun, this time included.
    attempts: int
    # Jobs at least as urgent as this one that no worker has taken.
    waiting: int


def load_on(connection: Connection, work: JobKind, stream: str) -> Load:
    row = connection.execute(
        f"""
        SELECT priority, attempts, (
            SELECT count(*) FROM (
                SELECT FROM jobs WHERE {_CLAIMABLE} AND priority <= mine.priority LIMIT %(most)s
            ) AS others
        ) FROM jobs AS mine WHERE kind = %(kind)s AND stream = %(stream)s
        """,
        {"queue": work.queue, "kind": work.kind, "stream": stream, "most": _MOST_COUNTED},
    ).fetchone()
    return Load(*row) if row else Load(0, 1, 0)


class Preemption:
    """Whether a job more urgent than this priority is waiting. Cheap to ask at every step."""

    def __init__(self, connection: Connection, priority: int) -> None:
        self._connection = connection
        self._values = {"queue": JobKind.PLAY_BOT.queue, "priority": priority}
        self._next_look = time.monotonic() + _LOOK_EVERY_SECONDS
        self.is_wanted = False

    def __call__(self) -> bool:
        if not self.is_wanted and time.monotonic() >= self._next_look:
            query = (
                f"SELECT EXISTS (SELECT FROM jobs WHERE {_CLAIMABLE} AND priority < %(priority)s)"
            )
            (self.is_wanted,) = one(self._connection.execute(query, self._values))
            self._next_look = time.monotonic() + _LOOK_EVERY_SECONDS
        return self.is_wanted
