"""How the platform's own processes are started."""

import os
import socket
import sys
from typing import NoReturn

import psycopg

from services.core import keys
from services.core.settings import Settings
from services.core.work import QUEUES, Work
from services.stack.supervisor import Part

# -P keeps the current folder out of the search for modules.
_PYTHON = (sys.executable, "-P", "-m")


def web(settings: Settings, listener: socket.socket, processes: int) -> Part:
    with psycopg.connect(settings.database_url) as connection:
        keys.publish(connection, keys.signer_in(settings.data))
    return Part(
        role="web",
        command=[*_PYTHON, "services.web", f"fd://{listener.fileno()}", str(processes)],
        environment=_environment(settings),
        popen_options={"pass_fds": [listener.fileno()]},
    )


def worker(settings: Settings, queue: str) -> Part:
    return Part("worker", [*_PYTHON, "workers", queue], _environment(settings), queue)


def become(part: Part) -> NoReturn:
    """Replace this process with the part, so that signals reach it directly."""
    os.chdir("/")
    os.execve(part.command[0], tuple(part.command), part.environment)


def queues_to_serve(bot_workers: int) -> list[str]:
    """One entry for each worker process."""
    bots = Work.PLAY_BOT.queue
    return [*[bots] * bot_workers, *(queue for queue in QUEUES if queue != bots)]


def _environment(settings: Settings) -> dict[str, str]:
    # A worker is one core's work: idle BLAS threads would only cost memory and start-up time.
    return {"OPENBLAS_NUM_THREADS": "1", **os.environ, **settings.environment()}
