"""gunicorn with gevent workers: `python -P -m services.web ADDRESS PROCESSES`.

Nothing here may import psycopg. Each worker must patch the standard library before it does.
"""

import resource
import socket
import sys
from typing import Any

from gunicorn import util
from gunicorn.app.base import BaseApplication

from services.core import logs
from services.core.settings import Settings

_CONNECTIONS = 10_000
_SILENT_CLIENT_SECONDS = 30


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, address: str, processes: int) -> None:
        self._settings = Settings.from_environment()
        self._options = {
            "bind": address,
            "workers": processes,
            "worker_class": "gevent",
            "worker_connections": _CONNECTIONS,
            "graceful_timeout": 6,
            "post_worker_init": _prepare,
            "pre_request": _be_impatient,
            "forwarded_allow_ips": ",".join(map(str, self._settings.trusted_proxies)),
            "control_socket_disable": True,
            "loglevel": "warning",
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from services.web.app import create_app

        util.write_error = _write_problem
        return create_app(self._settings)


def _prepare(worker: Any) -> None:
    from services.web.draining import end_streams_when

    end_streams_when(lambda: not worker.alive, worker.wsgi)


def _be_impatient(_worker: object, request: Any) -> None:
    """A client that stops sending its body, or reading its answer, does not keep its place."""
    request.unreader.sock.settimeout(_SILENT_CLIENT_SECONDS)


def _allow_every_connection() -> None:
    """Many systems start a process with room for 1,024 files, and each spectator is one."""
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _CONNECTIONS + 200 if most == resource.RLIM_INFINITY else min(_CONNECTIONS + 200, most)
    if allowed != resource.RLIM_INFINITY and allowed < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


def _write_problem(client: socket.socket, status: int, reason: str, detail: str) -> None:
    """For requests too broken to reach Flask, which gunicorn would answer in HTML."""
    from services.http.routes import PROBLEM_TYPE
    from services.web.problems import document

    body = document(status, detail[:200] or reason)
    head = (
        f"HTTP/1.1 {status} {reason}\r\nConnection: close\r\n"
        f"Content-Type: {PROBLEM_TYPE}\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    util.write_nonblock(client, head.encode() + body)


if __name__ == "__main__":
    logs.configure("web")
    _allow_every_connection()
    Server(sys.argv[1], int(sys.argv[2])).run()
