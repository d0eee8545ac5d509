"""Claiming a queue's jobs from Postgres and running them, each under a lease."""

import logging
import threading
import time
from collections.abc import Callable, Mapping, Sequence

from psycopg import OperationalError
from psycopg.errors import DiskFull

from wyps._events import jobs
from wyps._services.core import bot_capacity, counters, logs
from wyps._services.core.backend import Backend, Transaction
from wyps._services.core.database import ReadOnly
from wyps._services.core.refusals import TryLater
from wyps._workers.batches import TOGETHER
from wyps._workers.handlers import Handler
from wyps._workers.shares import Shares

LONGEST_JOB_SECONDS = 600

_LARGEST_BATCH = 200
_GATHERING_SECONDS = 0.05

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
        self._running: Sequence[jobs.Job] = ()
        self._began = 0.0
        self._shares = Shares(bot_capacity.SHARES if queue == bot_capacity.QUEUE else {})

    def drain(self) -> None:
        with self._working:
            self.drains += 1
            try:
                while not self._should_stop() and (batch := self._claim()):
                    self._work_on(batch)
            except OperationalError as error:
                log.warning("Postgres is not answering, so the sweeper will try again: %s", error)

    def finish(self) -> None:
        """Wait for the job that is running, and start no other."""
        self._working.acquire()

    def hung_job(self) -> jobs.Job | None:
        running = self._running
        is_hung = running and time.monotonic() - self._began > LONGEST_JOB_SECONDS
        return running[0] if is_hung else None

    def renew_lease(self) -> None:
        if batch := self._running:
            with self._backend.connection() as connection:
                jobs.renew(connection, *batch)

    def _claim(self) -> list[jobs.Job]:
        with self._backend.connection() as connection:
            job = jobs.claim(connection, self.queue, order=self._shares.order())
            if job and job.kind in TOGETHER:
                return [job, *jobs.claim_alike(connection, job, _LARGEST_BATCH - 1)]
        return [job] if job else []

    def _work_on(self, batch: Sequence[jobs.Job]) -> None:
        self._began, self._running = time.monotonic(), batch
        try:
            self._run(batch)
        finally:
            self._running = ()
            self._shares.charge(batch[0].priority, time.monotonic() - self._began)
        if 2 < len(batch) < _LARGEST_BATCH:
            # Jobs are streaming in. A short wait makes the next batch worth its round trips.
            time.sleep(_GATHERING_SECONDS)

    def _run(self, batch: Sequence[jobs.Job]) -> None:
        first, is_alone = batch[0], len(batch) == 1

        def effects_and_completion(transaction: Transaction) -> None:
            if is_alone:
                self._handlers[first.kind](transaction, first.stream)
            else:
                TOGETHER[first.kind](transaction, [job.stream for job in batch])
            transaction.write_jobs()
            jobs.complete(transaction.begin(), *batch)

        logs.request_id.set(first.cause if is_alone else None)
        try:
            self._backend.transact(effects_and_completion)
        except Exception as error:
            if not is_alone:
                # One bad job must not hold up the others.
                for job in batch:
                    self._run([job])
            elif isinstance(error, jobs.LeaseLost):
                log.warning("job taken over by another worker", extra=self._about(first))
            else:
                self._fail(first, error)
        else:
            counters.add("jobs done", first.kind, len(batch))
            for job in batch if log.isEnabledFor(logging.INFO) else ():
                logs.request_id.set(job.cause)
                log.info("job done", extra=self._about(job))
        finally:
            logs.request_id.set(None)

    def _fail(self, job: jobs.Job, error: Exception) -> None:
        counters.add("jobs failed", job.kind)
        is_a_fault = not isinstance(error, TryLater | OperationalError)
        log.error("job failed: %s", error, exc_info=is_a_fault, extra=self._about(job))
        with self._backend.connection() as connection:
            if isinstance(error, DiskFull | ReadOnly):
                jobs.put_back(connection, job)
            else:
                jobs.fail(connection, job, f"{job.stream}: {str(error) or repr(error)}")

    def _about(self, job: jobs.Job) -> dict[str, object]:
        ms = round(1000 * (time.monotonic() - self._began), 1)
        return logs.fields(
            job=job.kind, stream=job.stream, version=job.version, attempt=job.attempts, ms=ms
        )
