"""One worker process for one queue: `python -P -m workers QUEUE`."""

import logging
import os
import socket
import sys
import threading
import time
import warnings
from collections.abc import Callable

from celery.exceptions import SecurityWarning

from services.core import logs
from services.core.backend import Backend
from services.core.broker import celery_queue
from services.core.settings import Settings
from workers import handlers, sweeper
from workers.app import create_app
from workers.runner import Runner

_RENEW_SECONDS = 1.0

log = logging.getLogger("workers")


def _repeat(name: str, seconds: float, action: Callable[[], None]) -> None:
    def loop() -> None:
        is_failing = False
        while True:
            time.sleep(seconds)
            try:
                action()
                is_failing = False
            except Exception as error:
                if not is_failing:
                    log.warning("%s failed, and will be tried until it works: %s", name, error)
                is_failing = True

    threading.Thread(target=loop, name=name, daemon=True).start()


def main(queue: str) -> int:
    logs.configure(f"worker {queue}")
    # Celery warns about root because of pickle, which these workers do not accept.
    warnings.simplefilter("ignore", SecurityWarning)
    settings = Settings.from_environment()
    with Backend(settings) as backend:
        runner = Runner(backend, queue, handlers.ready_for(backend, queue))
        _repeat("renewing a lease", _RENEW_SECONDS, runner.renew_lease)
        _repeat("sweeping", sweeper.SWEEP_SECONDS, lambda: sweeper.sweep(backend, queue))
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
    return int(worker.exitcode or 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
