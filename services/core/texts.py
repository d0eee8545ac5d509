"""People's free text. An event holds only its salted hash, so the text can be erased."""

import re
import secrets
from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256
from typing import Any

from wyps._events.connection import Connection

# An erased account's name is this and a new id.
ERASED = "erased-"
HIDDEN = "[hidden by a moderator]"


def keep(connection: Connection, text: str) -> str:
    salt = secrets.token_bytes(16)
    digest = sha256(salt + text.encode()).hexdigest()
    connection.execute(
        "INSERT INTO texts (hash, salt, text) VALUES (%s, %s, %s)", (digest, salt, text)
    )
    return digest


def redact(connection: Connection, digest: str, text: str) -> None:
    """The salt goes too, or the hash would confirm a guess at what was erased."""
    connection.execute("UPDATE texts SET text = %s, salt = NULL WHERE hash = %s", (text, digest))


def is_text_of(digest: str, salt: bytes | None, text: str) -> bool:
    if salt is None:
        return bool(re.search(ERASED + "[a-z2-7]{12}", text))
    return len(salt) == 16 and sha256(salt + text.encode()).hexdigest() == digest


def read(
    connection: Connection, hashes: Iterable[str | None], *, hidden_too: bool = False
) -> dict[str, str]:
    rows = connection.execute(
        "SELECT hash, text, hidden FROM texts WHERE hash = ANY(%s)",
        ([h for h in set(hashes) if h],),
    )
    return {digest: HIDDEN if hidden and not hidden_too else text for digest, text, hidden in rows}


def set_hidden(connection: Connection, hashes: Iterable[str], cause: str | None) -> bool:
    """With no cause they are shown again. False if that changes nothing."""
    changed = connection.execute(
        "UPDATE texts SET hidden = %s WHERE hash = ANY(%s) AND hidden IS DISTINCT FROM %s",
        (cause, list(hashes), cause),
    )
    return bool(changed.rowcount)


def show_hidden_by(connection: Connection, cause: str) -> None:
    connection.execute("UPDATE texts SET hidden = NULL WHERE hidden = %s", (cause,))


def hidden_among(connection: Connection, hashes: Iterable[str]) -> set[str]:
    query = "SELECT hash FROM texts WHERE hash = ANY(%s) AND hidden IS NOT NULL"
    return {digest for (digest,) in connection.execute(query, (list(hashes),))}


def with_salts(connection: Connection, hashes: Iterable[str]) -> dict[str, dict[str, str | None]]:
    """Without the hidden ones. A record verifies with or without any text."""
    rows = connection.execute(
        "SELECT hash, salt, text FROM texts WHERE hash = ANY(%s) AND hidden IS NULL ORDER BY hash",
        (list(hashes),),
    )
    return {digest: {"salt": salt and salt.hex(), "text": text} for digest, salt, text in rows}


def with_wording_kept(
    connection: Connection, asked: Mapping[str, Any], name: str, description: str | None
) -> dict[str, Any]:
    """Changes of terms, with hashes for a new name and description. Those given are today's."""
    changes = dict(asked)
    if "name" in changes:
        changes["name"] = keep_if_new(connection, changes["name"], name)
    if changes.get("description"):
        changes["description"] = keep_if_new(connection, changes["description"], description)
    return changes


def keep_if_new(connection: Connection, text: str, current: str | None) -> str:
    """The hash of a text that replaces `current`. Sending a hidden one again must not show it."""
    shown = (read(connection, [current], hidden_too=too).values() for too in (False, True))
    return current if current and any(text in each for each in shown) else keep(connection, text)


def altered(connection: Connection) -> Iterator[str]:
    """The hashes that their stored texts do not match. Call it within a transaction."""
    with connection.cursor("texts") as rows:
        for digest, salt, text in rows.execute("SELECT hash, salt, text FROM texts"):
            if not is_text_of(digest, salt, text):
                yield digest
