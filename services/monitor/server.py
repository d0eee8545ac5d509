"""Asking a server that is not trusted: each answer is limited in size and in time."""

import http.client
import socket
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar
from urllib.parse import quote, urlencode, urlsplit

import msgspec

from wyps._services.core.decoding import MIB

Shape = TypeVar("Shape")

LARGEST_ANSWER = 32 * MIB
_ANSWER_SECONDS = 120.0
_SILENCE_SECONDS = 30
_LONGEST_PAUSE = 60
_TRIES = 4
# The routes that count as large downloads.
_HEAVY = ("/events", "/heads", "/checkpoints", "/statement", "/lexicons/")


class Down(Exception):
    """No usable answer came. That is no evidence of anything."""


class Denied(Down):
    """The server answered that it will not give this."""


class _Pace:
    """Keeps below an allowance that refills at a steady rate."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._each, self._burst = 1 / per_second, burst / per_second
        self._whole_at = 0.0

    def wait(self) -> None:
        now = time.monotonic()
        self._whole_at = max(now, self._whole_at) + self._each
        time.sleep(max(0, self._whole_at - now - self._burst))


class Server:
    """It follows no redirect, so no answer can send the monitor to another address."""

    def __init__(self, url: str) -> None:
        self.url = url.rstrip("/").removesuffix("/api/v1")
        address = urlsplit(self.url)
        is_secure = address.scheme == "https"
        connect = http.client.HTTPSConnection if is_secure else http.client.HTTPConnection
        self._connection = connect(address.hostname or "", address.port, timeout=_SILENCE_SECONDS)
        self._root = f"{address.path}/api/v1"
        # Half of a server's default limits, since the address may be shared.
        self._requests, self._downloads = _Pace(5_000, 150), _Pace(500, 1)

    def close(self) -> None:
        self._connection.close()

    def json(self, shape: type[Shape], path: str, **query: object) -> Shape:
        try:
            return msgspec.json.decode(self.get(path, LARGEST_ANSWER, **query), type=shape)
        except (ValueError, RecursionError) as error:
            raise Down(f"its answer to {path} is not what a WYPS server gives") from error

    def text(self, path: str) -> str:
        return self.get(path).decode(errors="replace")

    def get(self, path: str, limit_bytes: int = LARGEST_ANSWER, **query: object) -> bytes:
        target = self._root + quote(path)
        target += f"?{urlencode(query, doseq=True, safe='/:,')}" if query else ""
        for attempt in range(_TRIES):
            self._requests.wait()
            if path in _HEAVY or path.startswith(_HEAVY[-1]):
                self._downloads.wait()
            pause = 0.2 * attempt
            try:
                response, body = self._ask(target, limit_bytes)
            except (OSError, http.client.HTTPException, zlib.error) as error:
                cause = getattr(error, "strerror", None) or str(error)[:100] or repr(error)
                if isinstance(error, TimeoutError):
                    break
            else:
                if response.status == 200:
                    return body
                cause = f"it answers {path} with status {response.status}"
                if (path, response.status) == ("/keys", 404):
                    cause += ", so this may not be the address of the site's front page"
                if 300 <= response.status < 400:
                    elsewhere = response.getheader("Location", "")[:200]
                    raise Down(f"it redirects to {elsewhere}, and a monitor follows no redirect")
                if response.status < 500 and response.status not in (408, 429):
                    raise Denied(cause)
                if (asked := response.getheader("Retry-After", "")[:9]).isdecimal():
                    pause = min(int(asked), _LONGEST_PAUSE)
            time.sleep(pause if attempt + 1 < _TRIES else 0)
        raise Down(cause)

    def _ask(self, target: str, limit: int) -> tuple[http.client.HTTPResponse, bytes]:
        try:
            self._connection.request("GET", target, headers={"Accept-Encoding": "gzip"})
            with _cut_off(self._connection.sock), self._connection.getresponse() as response:
                return response, _body(response, limit)
        except BaseException:
            self._connection.close()
            raise


@contextmanager
def _cut_off(line: socket.socket) -> Iterator[None]:
    """A timeout on each read would let a server drip bytes for ever."""
    is_late = threading.Event()

    def cut() -> None:
        is_late.set()
        with suppress(OSError):
            socket.socket.shutdown(line, socket.SHUT_RDWR)

    timer = threading.Timer(_ANSWER_SECONDS, cut)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        if is_late.is_set():
            raise TimeoutError(f"an answer took over {_ANSWER_SECONDS:.0f} seconds")


def _body(response: http.client.HTTPResponse, limit: int) -> bytes:
    body = bytearray()
    while len(body) <= limit and (piece := response.read(MIB)):
        body += piece
    if len(body) <= limit and response.length:
        raise http.client.IncompleteRead(b"")
    if len(body) <= limit and response.getheader("Content-Encoding") == "gzip":
        body = bytearray(zlib.decompressobj(wbits=31).decompress(body, limit + 1))
    if len(body) > limit:
        raise Down(f"an answer is larger than the limit of {limit // MIB} MiB")
    return bytes(body)
