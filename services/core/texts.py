"""People's free text. An event holds only its salted hash, so the text can be erased."""

import secrets
from collections.abc import Iterable
from hashlib import sha256

from events.connection import Connection


def keep(connection: Connection, text: str) -> str:
    salt = secrets.token_bytes(16)
    digest = sha256(salt + text.encode()).hexdigest()
    connection.execute(
        "INSERT INTO texts (hash, salt, text) VALUES (%s, %s, %s)", (digest, salt, text)
    )
    return digest


def read(connection: Connection, hashes: Iterable[str | None]) -> dict[str, str]:
    rows = connection.execute(
        "SELECT hash, text FROM texts WHERE hash = ANY(%s)", ([h for h in set(hashes) if h],)
    )
    return dict(rows.fetchall())
