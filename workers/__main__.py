"""One worker process for one queue: `python -P -m wyps._workers QUEUE`."""

import logging
import os
import socket
import sys
import warnings
from contextlib import suppress

from celery.exceptions import SecurityWarning
from psycopg import OperationalError

from wyps._services.competitions.tournaments import attendance
from wyps._services.core import counters, logs, presence
from wyps._services.core.backend import Backend
from wyps._services.core.broker import celery_queue
from wyps._services.core.job_kinds import JobKind
from wyps._services.core.loops import repeat
from wyps._services.core.settings import Settings
from wyps._workers import handlers, sweeper
from wyps._workers.app import create_app, is_stopping
from wyps._workers.runner import Runner

_RENEW_SECONDS = 1.0

log = logging.getLogger("workers")


def _report(backend: Backend, runner: Runner) -> None:
    if job := runner.hung_job():
        # A thread cannot be stopped. The job backs off, and a new process serves the others.
        log.critical("job hangs", extra=logs.fields(job=job.kind, stream=job.stream))
        os._exit(1)
    with backend.connection() as connection:
        if not is_stopping():
            presence.report(connection, runner.queue)
        presence.evict_frozen(connection)
        counters.save(connection)


def main(queue: str) -> int:
    logs.configure(f"worker {queue}")
    # Celery warns about root because of pickle, which these workers do not accept.
    warnings.simplefilter("ignore", SecurityWarning)
    settings = Settings.from_environment()
    with Backend(settings) as backend:
        watcher = attendance.Watcher(backend)
        runner = Runner(backend, queue, handlers.ready_for(backend, queue, watcher), is_stopping)
        if queue == JobKind.WATCH_CLOCK.queue:
            repeat("watching attendance", attendance.WATCH_SECONDS, watcher.watch, is_stopping)
        repeat("renewing a lease", _RENEW_SECONDS, runner.renew_lease)
        repeat("sweeping", sweeper.SWEEP_SECONDS, lambda: sweeper.sweep_or_work(backend, runner))
        repeat("reporting", presence.REPORT_SECONDS, lambda: _report(backend, runner))
        # The solo pool: one process is one worker, with no second copy of the kernels in a child.
        worker = create_app(settings.redis_url, runner).Worker(
            hostname=f"{queue}-{os.getpid()}@{socket.gethostname()}",
            queues=[celery_queue(queue)],
            pool="solo",
            concurrency=1,
            quiet=True,
            without_mingle=True,
            without_gossip=True,
            without_heartbeat=True,
        )
        worker.start()
        runner.finish()
        with suppress(OperationalError), backend.connection() as connection:
            counters.save(connection)
            presence.leave(connection)
    return int(worker.exitcode or 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
