"""gunicorn with gevent workers: `python -P -m services.web ADDRESS PROCESSES`.

Nothing here may import psycopg. Each worker must patch the standard library before it does.
"""

import socket
import sys
from typing import Any

from gunicorn import util
from gunicorn.app.base import BaseApplication

from services.core import logs
from services.core.settings import Settings


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, address: str, processes: int) -> None:
        self._options = {
            "bind": address,
            "workers": processes,
            "worker_class": "gevent",
            # Each spectator's event stream is one.
            "worker_connections": 10_000,
            # Event streams never finish by themselves, and their clients reconnect.
            "graceful_timeout": 2,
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
        return create_app(Settings.from_environment())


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
    Server(sys.argv[1], int(sys.argv[2])).run()
