"""Identifiers for players, games and tournaments: twelve characters, safe in any address."""

import secrets
from base64 import b32encode
from hashlib import sha256

ID_PATTERN = "[a-z2-7]{12}"


def new_id() -> str:
    return _written(secrets.token_bytes(8))


def derived_id(*parts: object) -> str:
    """The same for the same parts, so that work which runs twice makes one thing."""
    return _written(sha256("\n".join(map(str, parts)).encode()).digest())


def _written(bits: bytes) -> str:
    return b32encode(bits).decode()[:12].lower()
