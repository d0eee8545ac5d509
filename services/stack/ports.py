"""Listening for the web server, and choosing ports for the private servers."""

import errno
import http.client
import random
import socket
import time
from collections.abc import Collection
from urllib.parse import urlsplit

from wyps._services.core.refusals import CannotRun

LOOPBACK = "127.0.0.1"

# Below the range for outgoing connections, any of which could take a port during a restart.
_PRIVATE_PORTS = range(20_000, 32_000)


def listen(host: str, port: int, patience: float = 0) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    deadline = time.monotonic() + patience
    while True:
        try:
            return socket.create_server(
                (host, port), family=family, backlog=2048, dualstack_ipv6=host == "::"
            )
        except (OSError, ValueError, TypeError) as error:
            if getattr(error, "errno", None) != errno.EADDRINUSE:
                cause = getattr(error, "strerror", None) or str(error)
                raise CannotRun(
                    f"cannot listen on {host}, port {port}: {cause.partition(' (while')[0]}"
                ) from error
            if time.monotonic() >= deadline:
                raise CannotRun(
                    f"port {port} is already in use: choose another with --port"
                ) from error
            time.sleep(0.1)


def local_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = LOOPBACK if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{host}:{port}"


def free_port(last_time: int | None, spoken_for: Collection[int] = ()) -> int:
    """The same as last time if possible, so that a saved address keeps working."""
    for port in [last_time, *random.sample(_PRIVATE_PORTS, 200)]:
        if port and port not in spoken_for:
            try:
                socket.create_server((LOOPBACK, port)).close()
            except OSError:
                continue
            return port
    raise CannotRun("found no free port for a private server")


def is_ready(url: str) -> bool:
    # http.client, since urllib would send even this through a proxy named in the environment.
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=2)
    try:
        connection.request("GET", "/readyz")
        return connection.getresponse().status == http.HTTPStatus.OK
    except (OSError, http.client.HTTPException):
        return False
    finally:
        connection.close()
