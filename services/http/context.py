"""What a route may reach while it serves a request."""

from dataclasses import dataclass

from flask import current_app, request

from events.signing import Signer
from services.core.backend import Backend
from services.core.ids import derived_id, new_id
from services.core.refusals import NotSignedIn
from services.players import tokens


@dataclass(frozen=True)
class Context:
    backend: Backend
    signer: Signer


def context() -> Context:
    found: Context = current_app.extensions["wyps"]
    return found


def backend() -> Backend:
    return context().backend


def bearer_token() -> str:
    scheme, _, token = request.headers.get("Authorization", "").strip().partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise NotSignedIn("this needs a token: send the header `Authorization: Bearer TOKEN`")
    return token.strip()


def caller() -> str:
    token = bearer_token()
    with backend().connection() as connection:
        return tokens.owner(connection, token)


def id_for_new(creator: str) -> str:
    """With an Idempotency-Key, sending the same request again makes nothing new."""
    key = request.headers.get("Idempotency-Key")
    return derived_id(creator, request.path, key, request.get_data()) if key else new_id()
