"""A few pages are made at a time. The rest wait in line, or are turned away at once.

All requests of a process share one thread. With few pages under way, a move waits for few.
"""

import heapq
import itertools
import threading
import time
from enum import IntEnum

from flask import current_app, request
from werkzeug.exceptions import ServiceUnavailable

from wyps._services.web.http.routes import API_ROOT
from wyps._services.web.limits.declared import STREAMS, UNLIMITED, limits_of

BUSY = "the server is too busy to show this page just now: moves come first, and are being taken"

_AT_ONCE = 3
_ENTERED = "wyps.entered"
_BOARDS = ("game_pages.game", "game_pages.next_game")
# The weight of the latest page in the running mean of their times.
_WEIGHT = 0.05


class Urgency(IntEnum):
    BOARD = 0
    VISIT = 1
    REFRESH = 2


# Nobody looks at a blank screen while a page fetches itself again, so that can outwait the rush to
# the boards at the start of a round.
_PATIENCE_SECONDS = {Urgency.BOARD: 5.0, Urgency.VISIT: 4.0, Urgency.REFRESH: 10.0}


class PageQueue:
    def __init__(self, at_once: int = _AT_ONCE) -> None:
        self._at_once = self._free = at_once
        self._line: list[tuple[Urgency, int, threading.Event]] = []
        self._tickets = itertools.count()
        self._waiting = dict.fromkeys(Urgency, 0)
        self._mean_seconds = 0.0

    def enter(self, urgency: Urgency) -> float:
        """Returns what `leave` takes."""
        if self._free:
            self._free -= 1
        else:
            self._wait(urgency)
        return time.monotonic()

    def _wait(self, urgency: Urgency) -> None:
        patience = _PATIENCE_SECONDS[urgency]
        ahead = sum(count for other, count in self._waiting.items() if other <= urgency)
        # The margin is for a mean that one slow page has raised.
        if ahead * self._mean_seconds / self._at_once > 2 * patience:
            raise ServiceUnavailable(BUSY, retry_after=5)
        called = threading.Event()
        heapq.heappush(self._line, (urgency, next(self._tickets), called))
        self._waiting[urgency] += 1
        called.wait(patience)
        self._waiting[urgency] -= 1
        if not called.is_set():
            # So that it is passed over.
            called.set()
            raise ServiceUnavailable(BUSY, retry_after=5)

    def leave(self, entered: float) -> None:
        self._mean_seconds += _WEIGHT * (time.monotonic() - entered - self._mean_seconds)
        while self._line:
            if not (called := heapq.heappop(self._line)[2]).is_set():
                called.set()
                return
        self._free += 1


class PageAdmission:
    """Puts every request for a page through one queue. The API, probes and assets pass it by."""

    def __init__(self) -> None:
        self._queue = PageQueue()

    def admit(self) -> None:
        if (urgency := _urgency()) is not None:
            request.environ[_ENTERED] = self._queue.enter(urgency)

    def release(self, _failure: BaseException | None) -> None:
        if (entered := request.environ.pop(_ENTERED, None)) is not None:
            self._queue.leave(entered)


def _urgency() -> Urgency | None:
    if request.path.startswith(API_ROOT) or request.blueprint in (None, "probes", "session"):
        return None
    limits = limits_of(current_app.view_functions[request.endpoint or ""])
    if UNLIMITED in limits or STREAMS in limits:
        return None
    # A page that fetches itself again does not ask for HTML by name.
    if "text/html" not in request.headers.get("Accept", ""):
        return Urgency.REFRESH
    return Urgency.BOARD if request.endpoint in _BOARDS else Urgency.VISIT
