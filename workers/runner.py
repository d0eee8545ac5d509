"""Claiming a queue's jobs from Postgres and running them, each under a lease."""

import logging
from collections.abc import Callable, Mapping

from psycopg import OperationalError

from events import jobs
from services.core.backend import Backend, Transaction
from services.core.refusals import TryLater
from workers.handlers import Handler

log = logging.getLogger(__name__)


class Runner:
    def __init__(self, backend: Backend, queue: str, handlers: Mapping[str, Handler]) -> None:
        self._backend = backend
        self._queue = queue
        self._handlers = handlers
        self._running: jobs.Job | None = None

    def drain(self, should_stop: Callable[[], bool] = lambda: False) -> None:
        try:
            while not should_stop() and (job := self._claim()):
                self._run(job)
        except OperationalError as error:
            log.warning("the database is not answering, so the sweeper will try again: %s", error)

    def renew_lease(self) -> None:
        if job := self._running:
            with self._backend.connection() as connection:
                jobs.renew(connection, job)

    def _claim(self) -> jobs.Job | None:
        with self._backend.connection() as connection:
            return jobs.claim(connection, self._queue)

    def _run(self, job: jobs.Job) -> None:
        def effects_and_completion(transaction: Transaction) -> None:
            self._handlers[job.kind](transaction, job.stream)
            transaction.write_jobs()
            jobs.complete(transaction.connection, job)

        self._running = job
        try:
            self._backend.transact(effects_and_completion)
        except jobs.LeaseLost:
            log.warning("%s on %s was taken over by another worker", job.kind, job.stream)
        except Exception as error:
            is_a_fault = not isinstance(error, TryLater | OperationalError)
            log.error(
                "%s on %s failed, on try %d: %s",
                job.kind,
                job.stream,
                job.attempts,
                error,
                exc_info=is_a_fault,
            )
            with self._backend.connection() as connection:
                jobs.fail(connection, job, f"{job.stream}: {str(error) or repr(error)}")
        finally:
            self._running = None
