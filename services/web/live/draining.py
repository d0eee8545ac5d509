"""Stopping without cutting anyone off: requests finish, and event streams end in good order."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import gevent
from flask import Flask, Response


class _Draining(BaseException):
    """Thrown into a stream that is waiting for news. Its client reconnects, and resumes."""


def end_streams_when(is_stopping: Callable[[], bool], app: Flask, then: Callable[[], None]) -> None:
    waiting: set[Any] = set()

    def until_stopped(frames: Iterable[Any]) -> Iterator[Any]:
        source, this = iter(frames), gevent.getcurrent()
        try:
            while not is_stopping():
                waiting.add(this)
                try:
                    frame = next(source)
                except (StopIteration, _Draining):
                    return
                finally:
                    waiting.discard(this)
                yield frame
        finally:
            getattr(source, "close", lambda: None)()

    def interrupt_all() -> None:
        for stream in list(waiting):
            stream.throw(_Draining)

    def watch() -> None:
        while not is_stopping():
            gevent.sleep(0.1)
        # From the hub, to which each stream returns, so that none moves on before its turn.
        gevent.get_hub().loop.run_callback(interrupt_all)
        then()

    @app.after_request
    def make_stoppable(response: Response) -> Response:
        if response.is_streamed and response.mimetype == "text/event-stream":
            response.response = until_stopped(response.response)
        return response

    gevent.spawn(watch)
