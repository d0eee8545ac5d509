"""One client's stream of server-sent events, which may carry several topics."""

import threading
import time
from collections.abc import Iterator
from typing import ClassVar, Protocol, Self

from flask import Response

from wyps._services.web.live.hub import Hub, Kind, Topic

_HEADERS = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}


class Reader(Protocol):
    """How far one stream has come in one topic."""

    KEEP_ALIVE_SECONDS: ClassVar[float]

    @property
    def is_done(self) -> bool: ...

    def news(self) -> str:
        """The frames that this stream has not had yet. It never waits for more."""


class EventStream:
    """Follow topics inside `with`, and return `response()`. A refusal there lets go of them.

    A stream has one `Last-Event-ID`, so only one of its topics may give its frames an `id`.
    """

    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._waker = threading.Event()
        self._topics: set[Topic] = set()
        self._readers: list[Reader] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure:
            self.close()

    def subscribe(self, kind: type[Kind], name: str) -> Kind:
        topic = self._hub.subscribe(kind, name, self._waker)
        self._topics.add(topic)
        return topic

    def carry(self, reader: Reader) -> None:
        self._readers.append(reader)

    def response(self, keep_alive: str = ": still here\n\n") -> Response:
        """204, which tells a browser not to come back, if there will never be anything to say."""
        if all(reader.is_done for reader in self._readers):
            response = Response(status=204)
        else:
            frames = self._frames(keep_alive)
            response = Response(frames, mimetype="text/event-stream", headers=_HEADERS)
        response.call_on_close(self.close)
        return response

    def close(self) -> None:
        while self._topics:
            self._hub.unsubscribe(self._topics.pop(), self._waker)

    def _frames(self, keep_alive: str) -> Iterator[str]:
        # The answer's headers go out only with its first bytes.
        filler, speak_by = ": up to date\n\n", 0.0
        readers = self._readers
        while not self._hub.is_stopped:
            # Cleared before reading, so that news which comes meanwhile is not slept through.
            self._waker.clear()
            news = "".join(reader.news() for reader in readers)
            if news or time.monotonic() >= speak_by:
                yield news or filler
                filler = keep_alive
                speak_by = time.monotonic() + min(reader.KEEP_ALIVE_SECONDS for reader in readers)
            if not (readers := [reader for reader in readers if not reader.is_done]):
                return
            self._waker.wait(max(0, speak_by - time.monotonic()))
