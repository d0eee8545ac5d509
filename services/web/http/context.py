"""What a route may reach while it serves a request."""

from typing import cast

from flask import Flask, current_app, request

from wyps._services.core.backend import Backend
from wyps._services.core.ids import derived_id, new_id
from wyps._services.core.refusals import NotAllowed, NotSignedIn
from wyps._services.players import roles, tokens
from wyps._services.web.http import cookies
from wyps._services.web.http.reading import whole_body
from wyps._services.web.live.hub import Hub
from wyps._services.web.live.streams import EventStream


class App(Flask):
    """Flask, with all that the requests of one process share."""

    def __init__(self, name: str, backend: Backend, for_moves: Backend) -> None:
        super().__init__(name)
        self.backend = backend
        # Connections that no other request can use up. The heartbeat and the hub share them.
        self.for_moves = for_moves
        self.hub = Hub(backend, for_moves)


def backend() -> Backend:
    return cast(App, current_app).backend


def backend_for_moves() -> Backend:
    return cast(App, current_app).for_moves


def hub() -> Hub:
    return cast(App, current_app).hub


def event_stream() -> EventStream:
    return EventStream(hub())


def bearer_token() -> str:
    """From the Authorization header, or else from a browser's cookie."""
    scheme, _, token = request.headers.get("Authorization", "").strip().partition(" ")
    if scheme.lower() != "bearer" and (session := cookies.token_in(request)):
        return session
    if scheme.lower() != "bearer" or not token.strip():
        raise NotSignedIn("this needs a token: send the header `Authorization: Bearer TOKEN`")
    return token.strip()


def caller() -> str:
    token = bearer_token()
    with backend().connection() as connection:
        return tokens.owner(connection, token)


def viewer() -> str | None:
    """The caller of a route that is open to all. Without a good token they are a stranger."""
    try:
        return caller()
    except (NotSignedIn, NotAllowed):
        return None


def calling_moderator() -> str:
    player = caller()
    with backend().connection() as connection:
        roles.require_moderator(connection, player)
    return player


def id_for_new(creator: str) -> str:
    """With an Idempotency-Key, sending the same request again makes nothing new."""
    key = request.headers.get("Idempotency-Key")
    return derived_id(creator, request.path, key, whole_body(request)) if key else new_id()


def site() -> str:
    """The address by which players reach this server."""
    return backend().settings.public_url or request.host_url.rstrip("/")
