"""Which players have an event stream open, so that a tournament can tell when most have dropped."""

import select
import socket
from contextlib import suppress

import gevent.monkey
from flask import Response, request

from wyps._services.core.backend import Backend
from wyps._services.core.refusals import NotSignedIn
from wyps._services.players import connections, tokens
from wyps._services.web.http.context import bearer_token

NOTE_SECONDS = 1.0
FORGET_SECONDS = 600

_blocking_poll = gevent.monkey.get_original("select", "poll")
# Each with the hash of its token.
_streams: dict[socket.socket, bytes] = {}


def track(response: Response) -> Response:
    """A game's own stream ends with the game, so it says nothing of its player."""
    if response.mimetype == "text/event-stream" and not request.view_args:
        with suppress(NotSignedIn, KeyError):
            client = request.environ["gunicorn.socket"]
            _streams[client] = tokens.hashed(bearer_token())
            response.call_on_close(lambda: _streams.pop(client, None))
    return response


def note(backend: Backend) -> None:
    if _streams:
        with backend.connection() as connection:
            connections.note(connection, _still_open())


def forget_old(backend: Backend) -> None:
    with backend.connection() as connection:
        connections.forget_old(connection)


def _still_open() -> set[bytes]:
    """A stream learns of a hang-up only when it next writes. But a listener sends nothing else."""
    by_number = {client.fileno(): token for client, token in _streams.items()}
    by_number.pop(-1, None)
    poll = _blocking_poll()
    for number in by_number:
        poll.register(number, select.POLLIN)
    for number, _ in poll.poll(0):
        del by_number[number]
    return set(by_number.values())
