"""Waking workers for jobs that have fallen due, lost their message or outlived their lease."""

import time

from wyps._events import jobs
from wyps._services.core.backend import Backend
from wyps._services.core.broker import MOST_WAKES
from wyps._workers.runner import Runner

SWEEP_SECONDS = 0.25

_LONGEST_WAIT_FOR_CELERY = 0.7


def sweep(backend: Backend, queue: str) -> int:
    with backend.connection() as connection:
        waiting = jobs.waiting(connection, queue, MOST_WAKES)
    if waiting:
        backend.broker.top_up(queue, waiting)
    return waiting


def sweep_or_work(backend: Backend, runner: Runner) -> None:
    """If no message arrives, work without one: Celery can take half a minute to reconnect."""
    if sweep(backend, runner.queue):
        drains = runner.drains
        deadline = time.monotonic() + _LONGEST_WAIT_FOR_CELERY
        while runner.drains == drains and time.monotonic() < deadline:
            time.sleep(0.05)
        if runner.drains == drains:
            runner.drain()
