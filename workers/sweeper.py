"""Waking workers for jobs that have fallen due, lost their message or outlived their lease."""

from events import jobs
from services.core.backend import MOST_WAKES, Backend

SWEEP_SECONDS = 0.25


def sweep(backend: Backend, queue: str) -> None:
    with backend.connection() as connection:
        waiting = jobs.waiting(connection, queue, MOST_WAKES)
    if waiting:
        # Messages that nobody has taken yet count, so a stalled queue does not flood Redis.
        for _ in range(waiting - backend.broker.unread_wakes(queue)):
            backend.broker.wake(queue)
