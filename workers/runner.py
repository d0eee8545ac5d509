"""Claiming a queue's jobs from Postgres and running them, each under a lease."""

import logging
import threading
import time
from collections.abc import Callable, Mapping

from psycopg import OperationalError

from events import jobs
from services.core import counters, logs
from services.core.backend import Backend, Transaction
from services.core.refusals import TryLater
from workers.handlers import Handler

LONGEST_JOB_SECONDS = 600

log = logging.getLogger(__name__)


class Runner:
    def __init__(
        self,
        backend: Backend,
        queue: str,
        handlers: Mapping[str, Handler],
        should_stop: Callable[[], bool] = lambda: False,
    ) -> None:
        self.queue = queue
        self.drains = 0
        self._backend = backend
        self._handlers = handlers
        self._should_stop = should_stop
        self._working = threading.Lock()
        self._running: jobs.Job | None = None
        self._began = 0.0

    def drain(self) -> None:
        with self._working:
            self.drains += 1
            try:
                while not self._should_stop() and (job := self._claim()):
                    self._run(job)
            except OperationalError as error:
                log.warning("Postgres is not answering, so the sweeper will try again: %s", error)

    def finish(self) -> None:
        """Wait for the job that is running, and start no other."""
        self._working.acquire()

    def hung_job(self) -> jobs.Job | None:
        job = self._running
        return job if time.monotonic() - self._began > LONGEST_JOB_SECONDS else None

    def renew_lease(self) -> None:
        if job := self._running:
            with self._backend.connection() as connection:
                jobs.renew(connection, job)

    def _claim(self) -> jobs.Job | None:
        with self._backend.connection() as connection:
            return jobs.claim(connection, self.queue)

    def _run(self, job: jobs.Job) -> None:
        def effects_and_completion(transaction: Transaction) -> None:
            self._handlers[job.kind](transaction, job.stream)
            transaction.write_jobs()
            jobs.complete(transaction.connection, job)

        self._began, self._running = time.monotonic(), job
        logs.request_id.set(job.cause)
        try:
            self._backend.transact(effects_and_completion)
        except jobs.LeaseLost:
            log.warning("job taken over by another worker", extra=self._about(job))
        except Exception as error:
            self._fail(job, error)
        else:
            counters.add("jobs done", job.kind)
            log.info("job done", extra=self._about(job))
        finally:
            self._running = None
            logs.request_id.set(None)

    def _fail(self, job: jobs.Job, error: Exception) -> None:
        counters.add("jobs failed", job.kind)
        is_a_fault = not isinstance(error, TryLater | OperationalError)
        log.error("job failed: %s", error, exc_info=is_a_fault, extra=self._about(job))
        with self._backend.connection() as connection:
            jobs.fail(connection, job, f"{job.stream}: {str(error) or repr(error)}")

    def _about(self, job: jobs.Job) -> dict[str, object]:
        ms = round(1000 * (time.monotonic() - self._began), 1)
        return logs.fields(
            job=job.kind, stream=job.stream, version=job.version, attempt=job.attempts, ms=ms
        )
