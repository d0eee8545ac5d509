"""A process's connections to Postgres, which fail quickly when it is dead or frozen.

psycopg's own pool connects in the background, so that a caller waits out its whole timeout for a
server that is down, and nothing in it notices a server that has stopped answering.
"""

import re
import select
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import gevent.hub
import gevent.lock
import gevent.monkey
import psycopg
from psycopg import OperationalError
from psycopg.errors import ConnectionTimeout, DiskFull, ReadOnlySqlTransaction
from psycopg.pq import TransactionStatus
from psycopg.waiting import Ready, Wait

from wyps._events.connection import Connection

# The shortest that libpq allows.
_CONNECT_SECONDS = 2
_QUIET_SECONDS = 0.5
_LOOK_UP_SECONDS = 0.2
_LONGEST_QUEUEING_SECONDS = 10
_OPTIONS: dict[str, Any] = {
    "autocommit": True,
    "connect_timeout": _CONNECT_SECONDS,
    # A server that has vanished from the network sends no word of it.
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    "tcp_user_timeout": 11_000,
}

_NO_SLOT = re.compile("too many (clients|connections)|connection slots")

_IS_COOPERATIVE = gevent.monkey.is_module_patched("socket")
_blocking_poll = gevent.monkey.get_original("select", "poll")


class NotAnswering(OperationalError):
    def __init__(self) -> None:
        super().__init__("Postgres has stopped answering")


class ReadOnly(OperationalError):
    """psycopg's own error for this is no `OperationalError`, though it passes as those do."""


class RefusesWrites(OperationalError):
    pass


class NoFreeConnection(OperationalError):
    pass


def cause_of(error: Exception) -> str:
    """Why the database cannot be used, in words that give away nothing about it."""
    if isinstance(error, DiskFull):
        return "the database's disk is full"
    if isinstance(error, ReadOnly):
        return "the database is read-only"
    # An error in connecting has no code, only its text.
    if isinstance(error, NoFreeConnection) or _NO_SLOT.search(str(error)):
        return "no connection to the database is free"
    if isinstance(error, RefusesWrites):
        return "the database refuses writes"
    return "the database is not answering"


class _Pulse:
    """Tells a slow query from a frozen server: only the second lets no new connection in."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._probing = threading.Lock()
        self.last_answer = time.monotonic()
        self.is_lost = False

    def check(self) -> None:
        is_quiet = time.monotonic() - self.last_answer > _QUIET_SECONDS
        if is_quiet and self._probing.acquire(blocking=False):
            threading.Thread(target=self._probe, daemon=True).start()

    def _probe(self) -> None:
        try:
            while self._times_out():
                self.is_lost = time.monotonic() - self.last_answer > _CONNECT_SECONDS
        finally:
            self.last_answer, self.is_lost = time.monotonic(), False
            self._probing.release()

    def _times_out(self) -> bool:
        try:
            psycopg.connect(self._url, **_OPTIONS).close()
        except OperationalError as error:
            return isinstance(error, ConnectionTimeout)
        return False


class _WatchedConnection(psycopg.Connection[tuple[Any, ...]]):
    pulse: _Pulse

    def wait(self, gen: Any, *timing: Any, **named_timing: Any) -> Any:
        if timing or named_timing:
            return super().wait(gen, *timing, **named_timing)
        try:
            wanted = next(gen)
            while True:
                if ready := _ready(self.pgconn.socket, wanted):
                    self.pulse.last_answer = time.monotonic()
                    wanted = gen.send(ready)
                elif self.pulse.is_lost:
                    self.pgconn.finish()
                    raise NotAnswering
                else:
                    self.pulse.check()
        except StopIteration as finished:
            return finished.value

    def was_dropped(self) -> bool:
        """A server has nothing to say to an idle connection, except goodbye."""
        poll = _blocking_poll()
        poll.register(self.pgconn.socket, select.POLLIN)
        return bool(poll.poll(0))


def _ready(socket: int, wanted: int) -> int:
    if _IS_COOPERATIVE and wanted == Wait.R:
        # Much cheaper than gevent's imitation of poll, and nearly every wait is of this kind.
        loop, waiter = gevent.get_hub().loop, gevent.hub.Waiter()
        with loop.io(socket, 1) as readable, loop.timer(_LOOK_UP_SECONDS) as timer:
            readable.start(waiter.switch, Ready.R)
            timer.start(waiter.switch, Ready.NONE)
            try:
                return int(waiter.get())
            finally:
                readable.stop()
                timer.stop()
    poll = select.poll()
    reading, writing = bool(wanted & Wait.R), bool(wanted & Wait.W)
    poll.register(socket, select.POLLIN * reading | select.POLLOUT * writing)
    for _, happened in poll.poll(1000 * _LOOK_UP_SECONDS):
        return Ready.W if happened == select.POLLOUT or not reading else Ready.R
    return Ready.NONE


class Pool:
    def __init__(self, url: str, size: int, name: str) -> None:
        self._url, self._name = url, name
        self._pulse = _Pulse(url)
        self._idle: list[_WatchedConnection] = []
        self._places = (gevent.lock.Semaphore if _IS_COOPERATIVE else threading.Semaphore)(size)

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        if not self._places.acquire(timeout=_LONGEST_QUEUEING_SECONDS):
            raise NoFreeConnection("every connection to Postgres is busy")
        try:
            connection = self._take()
            try:
                yield connection
            except ReadOnlySqlTransaction as error:
                # A session stays read-only after its database's setting is changed back, and
                # after a failover it may be to a standby. New ones find out.
                connection.close()
                self.close()
                raise ReadOnly(str(error)) from error
            finally:
                if connection.pgconn.transaction_status == TransactionStatus.IDLE:
                    self._idle.append(connection)
                else:
                    connection.close()
        finally:
            self._places.release()

    def close(self) -> None:
        while connection := self._take_idle():
            connection.close()

    def _take(self) -> _WatchedConnection:
        if self._pulse.is_lost:
            raise NotAnswering
        while connection := self._take_idle():
            if not connection.was_dropped():
                return connection
            connection.close()
        self._pulse.check()
        connection = _WatchedConnection.connect(self._url, application_name=self._name, **_OPTIONS)
        connection.pulse = self._pulse
        return connection

    def _take_idle(self) -> _WatchedConnection | None:
        try:
            return self._idle.pop()
        except IndexError:
            return None
