"""Bot workers that grow and shrink with the work: `python -P -m wyps._workers.pool MIN MAX`.

The parent loads the kernels and forks, so a child starts at once and shares their memory. It takes
no job and starts no thread, which is what makes forking safe. Celery's own autoscaler does not
serve: it counts messages, and here a few messages stand for any number of jobs.
"""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import time
from collections import deque
from importlib import import_module
from multiprocessing.process import BaseProcess

import psycopg

from wyps._events.connection import Connection
from wyps._services.core import bot_capacity, logs
from wyps._services.core.loops import repeat
from wyps._services.core.settings import Settings
from wyps._workers import __main__ as worker

CALM_SECONDS = 15.0

_LOOK_SECONDS = 0.25
_PAUSE_AFTER_A_DEATH = 1.0
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
# Celery would import these in each child.
_LOADED_LATE = (
    "celery.app.amqp",
    "celery.app.control",
    "celery.app.events",
    "celery.app.log",
    "celery.apps.worker",
    "celery.concurrency.solo",
    "celery.worker.autoscale",
    "celery.worker.components",
    "celery.worker.consumer",
    "celery.worker.strategy",
    "kombu.transport.redis",
)

log = logging.getLogger("workers")


class Size:
    """It grows at once, and shrinks only to the most that was wanted of late."""

    def __init__(self, least: int, most: int) -> None:
        self._least, self._most = least, most
        self._recent: deque[tuple[float, int]] = deque()

    def given(self, wanted: int, now: float) -> int:
        self._recent.append((now, wanted))
        while self._recent[0][0] < now - CALM_SECONDS:
            self._recent.popleft()
        return min(self._most, max(self._least, *(each for _, each in self._recent)))


class _Demand:
    def __init__(self, database_url: str) -> None:
        self._url = database_url
        self._connection: Connection | None = None
        self._wanted = 0

    def wanted(self) -> int:
        """While Postgres is away, its last answer."""
        try:
            self._connection = self._connection or psycopg.connect(
                self._url, autocommit=True, connect_timeout=3, tcp_user_timeout=5000
            )
            self._wanted = bot_capacity.workers_wanted(self._connection)
        except psycopg.Error as error:
            if self._connection:
                log.warning("the pool keeps its size until Postgres answers: %s", error)
                self._connection.close()
            self._connection = None
        return self._wanted


class _Children:
    def __init__(self) -> None:
        self._serving: list[BaseProcess] = []
        self._leaving: list[BaseProcess] = []

    def resize(self, size: int) -> None:
        self._leaving = [child for child in self._leaving if child.is_alive()]
        if dead := [child for child in self._serving if not child.is_alive()]:
            log.warning("bot workers died: %s", [child.exitcode for child in dead])
            self._serving = [child for child in self._serving if child not in dead]
            time.sleep(_PAUSE_AFTER_A_DEATH)
        while len(self._serving) > size:
            # On SIGTERM a worker finishes its job, and takes no other.
            self._leaving.append(self._serving.pop())
            self._leaving[-1].terminate()
        while len(self._serving) + len(self._leaving) < size:
            self._serving.append(_forked())

    def stop(self) -> None:
        for child in self._serving:
            child.terminate()
        for child in self._serving + self._leaving:
            child.join()


def _forked() -> BaseProcess:
    child = multiprocessing.get_context("fork").Process(target=_serve, args=(os.getpid(),))
    # Held back, so that the child does not take one with the parent's handler.
    signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
    try:
        child.start()
    finally:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
    return child


def _serve(parent: int) -> None:
    def follow_the_parent() -> None:
        if os.getppid() != parent:
            os.kill(os.getpid(), signal.SIGTERM)

    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
    repeat("watching the pool", 1.0, follow_the_parent)
    sys.exit(worker.main(bot_capacity.QUEUE))


def _warm_up() -> None:
    from wyps._workers import thinking

    thinking.load_kernels()
    for name in _LOADED_LATE:
        import_module(name)
    # A collection in a child would write to every object, and so copy its page.
    gc.collect()
    gc.freeze()


def main(least: int, most: int) -> int:
    logs.configure(f"worker {bot_capacity.QUEUE}")
    demand = _Demand(Settings.from_environment().database_url)
    _warm_up()
    size, children = Size(least, most), _Children()
    stops: list[int] = []
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda received, _: stops.append(received))
    try:
        while not stops:
            children.resize(size.given(demand.wanted(), time.monotonic()))
            time.sleep(_LOOK_SECONDS)
    finally:
        children.stop()
    return 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), int(sys.argv[2])))
