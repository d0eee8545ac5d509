"""How the platform's own processes are started."""

import os
import socket
import sys
from typing import NoReturn

import psycopg

from wyps._services.core import keys
from wyps._services.core.job_kinds import QUEUES, JobKind
from wyps._services.core.refusals import CannotRun
from wyps._services.core.settings import Settings
from wyps._services.stack.sizing import Pool
from wyps._services.stack.supervisor import Part

# -P keeps the current folder out of the search for modules.
_PYTHON = (sys.executable, "-P", "-m")
_MAIL = JobKind.MAIL_NOTICES.queue


def web(settings: Settings, listener: socket.socket, processes: int) -> Part:
    with psycopg.connect(settings.database_url) as connection:
        keys.publish(connection, keys.signer_in(settings.data))
    return Part(
        role="web",
        command=[*_PYTHON, "wyps._services.web", f"fd://{listener.fileno()}", str(processes)],
        environment=_environment(settings),
        popen_options={"pass_fds": [listener.fileno()]},
    )


def worker(settings: Settings, queue: str, pool: Pool | None = None) -> Part:
    """With a `pool`, the bots' queue gets that in place of one process."""
    if pool and queue == JobKind.PLAY_BOT.queue:
        command = [*_PYTHON, "wyps._workers.pool", str(pool.least), str(pool.most)]
        return Part("worker", command, _environment(settings), queue)
    if queue == _MAIL and settings.mail_server and not settings.public_url:
        raise CannotRun("mail needs WYPS_PUBLIC_URL, for the links in it")
    return Part("worker", [*_PYTHON, "wyps._workers", queue], _environment(settings), queue)


def become(part: Part) -> NoReturn:
    """Replace this process with the part, so that signals reach it directly."""
    os.chdir("/")
    os.execve(part.command[0], tuple(part.command), part.environment)


def queues_to_serve(settings: Settings, bot_workers: int = 1) -> list[str]:
    """One entry for each worker process."""
    counts = {JobKind.PLAY_BOT.queue: bot_workers, _MAIL: 1 if settings.mail_server else 0}
    return [queue for queue in QUEUES for _ in range(counts.get(queue, 1))]


def _environment(settings: Settings) -> dict[str, str]:
    # A worker is one core's work: idle BLAS threads would only cost memory and start-up time.
    return {"OPENBLAS_NUM_THREADS": "1", **os.environ, **settings.environment()}
