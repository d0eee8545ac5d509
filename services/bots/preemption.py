"""Letting a bot worker's long job make way for a more urgent one."""

import time

from wyps._events import jobs
from wyps._events.connection import Connection
from wyps._services.core.job_kinds import JobKind

_LOOK_EVERY_SECONDS = 0.025


class Preemption:
    """Whether a job more urgent than this priority is waiting. Cheap to ask at every step."""

    def __init__(self, connection: Connection, priority: int) -> None:
        self._connection, self._priority = connection, priority
        self._next_look = time.monotonic() + _LOOK_EVERY_SECONDS
        self.is_due = False

    def __call__(self) -> bool:
        if not self.is_due and time.monotonic() >= self._next_look:
            queue = JobKind.PLAY_BOT.queue
            self.is_due = jobs.has_more_urgent(self._connection, queue, self._priority)
            self._next_look = time.monotonic() + _LOOK_EVERY_SECONDS
        return self.is_due
