"""gunicorn with gevent workers: `python -P -m wyps._services.web ADDRESS PROCESSES`.

Nothing here may import psycopg. Each worker must patch the standard library before it does.
"""

import gc
import resource
import socket
import sys
from contextlib import suppress
from typing import Any
from weakref import WeakSet

from gunicorn import util
from gunicorn.app.base import BaseApplication

from wyps._services.core import logs
from wyps._services.core.settings import Settings

_CONNECTIONS = 10_000
_SILENT_CLIENT_SECONDS = 30

_kept_alive: WeakSet[socket.socket] = WeakSet()


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, address: str, processes: int) -> None:
        self._settings = Settings.from_environment()
        self._options = {
            "bind": address,
            "workers": processes,
            "worker_class": "gevent",
            # gunicorn's most. An analysis board's address holds a position and a line of moves.
            "limit_request_line": 8190,
            "worker_connections": _CONNECTIONS,
            "graceful_timeout": 6,
            "post_worker_init": _prepare,
            "pre_request": _begin_request,
            "post_request": _end_request,
            # Also the time that a new connection has for its headers.
            "keepalive": 10,
            "forwarded_allow_ips": ",".join(map(str, self._settings.trusted_proxies)),
            "control_socket_disable": True,
            "loglevel": "warning",
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from wyps._services.web.app import create_app

        util.write_error = _write_error
        return create_app(self._settings)


def _prepare(worker: Any) -> None:
    from wyps._services.core import loops
    from wyps._services.web.app import start_loops
    from wyps._services.web.http.context import App

    # What is loaded by now stays for good, so the collector need never look through it again.
    gc.freeze()
    gc.set_threshold(20_000)
    # A benchmark runs a bare Flask app under this server.
    if not isinstance(app := worker.wsgi, App):
        return

    def drain_if_stopping() -> None:
        """Requests finish, streams end in good order, and idle connections close."""
        if not worker.alive:
            app.hub.stop()
            _hang_up()

    start_loops(app, is_stopping=lambda: not worker.alive)
    loops.repeat("draining", 0.1, drain_if_stopping, until=lambda: app.hub.is_stopped)


def _begin_request(_worker: object, request: Any) -> None:
    _kept_alive.discard(request.unreader.sock)
    # A client that stops sending its body, or reading its answer, does not keep its place.
    request.unreader.sock.settimeout(_SILENT_CLIENT_SECONDS)


def _end_request(worker: Any, request: Any, _environ: object, _response: object) -> None:
    _kept_alive.add(request.unreader.sock)
    if not worker.alive:
        _hang_up()


def _hang_up() -> None:
    """On connections between requests, which gunicorn would wait for when it stops."""
    while _kept_alive:
        # On a copy, or gevent would throw an error at the reader, which should just see the end.
        with suppress(OSError, KeyError), _kept_alive.pop().dup() as connection:
            connection.shutdown(socket.SHUT_RD)


def _allow_every_connection() -> None:
    """Many systems start a process with room for 1,024 files, and each spectator is one."""
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _CONNECTIONS + 200 if most == resource.RLIM_INFINITY else min(_CONNECTIONS + 200, most)
    if allowed != resource.RLIM_INFINITY and allowed < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


def _write_error(client: socket.socket, status: int, reason: str, detail: str) -> None:
    """For requests too broken to reach Flask, which gunicorn would answer in HTML."""
    from wyps._services.web.errors import document
    from wyps._services.web.http.routes import ERROR_TYPE

    body = document(status, detail[:200] or reason)
    head = (
        f"HTTP/1.1 {status} {reason}\r\nConnection: close\r\n"
        f"Content-Type: {ERROR_TYPE}\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    util.write_nonblock(client, head.encode() + body)


if __name__ == "__main__":
    logs.configure("web")
    _allow_every_connection()
    Server(sys.argv[1], int(sys.argv[2])).run()
