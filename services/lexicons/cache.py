"""The lexicons that this process has at hand, by hash. What a hash names never changes."""

import gzip
from collections.abc import Iterator
from hashlib import sha256

from wyps._engine.lexicons.lexicon import Lexicon
from wyps._engine.lexicons.shipped import SHIPPED
from wyps._engine.lexicons.words import WordList
from wyps._events.connection import Connection
from wyps._services.core.refusals import NotFound

_SHIPPED = {entry.digest: entry.lexicon for entry in SHIPPED}
_added: dict[str, Lexicon] = {}


class DamagedLexicon(ValueError):
    def __init__(self, digest: str) -> None:
        super().__init__(f"the stored word list {digest} has been altered")


def shipped(digest: str) -> Lexicon | None:
    return _SHIPPED.get(digest)


def at_hand(digest: str) -> Lexicon | None:
    return shipped(digest) or _added.get(digest)


def put(lexicon: Lexicon) -> None:
    _added.setdefault(lexicon.digest, lexicon)


def fetch(connection: Connection, digest: str) -> Lexicon | None:
    if not at_hand(digest) and (text := stored_text(connection, digest)):
        _added.setdefault(digest, WordList.from_text(text.decode()))
    return at_hand(digest)


def load(connection: Connection, digest: str) -> Lexicon:
    if lexicon := fetch(connection, digest):
        return lexicon
    raise NotFound(f"there is no word list {digest[:64]!r}")


def stored_text(connection: Connection, digest: str) -> bytes | None:
    row = connection.execute(
        "SELECT packed FROM lexicons WHERE hash = %s", (digest,), binary=True
    ).fetchone()
    if row is None:
        return None
    try:
        text = gzip.decompress(row[0])
    except Exception as error:
        raise DamagedLexicon(digest) from error
    if sha256(text).hexdigest() != digest:
        raise DamagedLexicon(digest)
    return text


def altered(connection: Connection) -> Iterator[str]:
    """The hashes that their stored words or stones do not match."""
    for digest, stones in connection.execute("SELECT hash, stones FROM lexicons").fetchall():
        try:
            text = stored_text(connection, digest) or b""
        except DamagedLexicon:
            text = b""
        if not text.startswith(f"words\n{stones}\n".encode()):
            yield digest
