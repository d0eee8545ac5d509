"""Adding a word list, making it a default, and choosing one for a game."""

import gzip
import re
from collections.abc import Mapping, Sequence
from typing import Any
from unicodedata import normalize

from wyps._engine.board import board_of
from wyps._engine.errors import quoted
from wyps._engine.lexicons.lexicon import Lexicon
from wyps._engine.lexicons.shipped import SHIPPED
from wyps._engine.lexicons.words import WordList
from wyps._engine.variants import VARIANTS
from wyps._events.connection import Connection
from wyps._services.core.projection import Document
from wyps._services.core.refusals import Invalid, NotFound, Refusal
from wyps._services.lexicons import cache
from wyps._services.lexicons.boards import checked_board

BUILT_IN = "built-in"
WORD_VARIANTS = [name for name, variant in VARIANTS.items() if variant.lexicon.kind == "words"]

_NAME = re.compile(r"\w[\w.-]{0,39}")


def add(connection: Connection, name: str, lexicon: WordList) -> str:
    """The name under which it is kept: an older one, if the very same list is there already."""
    name = normalize("NFC", name).lower()
    if not _NAME.fullmatch(name) or name == BUILT_IN:
        raise Invalid(
            f"{quoted(name)} cannot name a word list: use up to 40 letters, digits, dots and dashes"
        )
    if name not in {entry.name for entry in SHIPPED} and not cache.shipped(lexicon.digest):
        packed = gzip.compress(lexicon.text.encode(), 6)
        connection.execute(
            "INSERT INTO lexicons (hash, name, stones, words, packed) VALUES (%s, %s, %s, %s, %s)"
            " ON CONFLICT DO NOTHING",
            (lexicon.digest, name, lexicon.stones, len(lexicon.words), packed),
        )
    for kept, digest in _names(connection).items():
        if digest == lexicon.digest:
            return kept
    raise Invalid(f"another word list is called {name}: choose a new name, such as {name}-2")


def make_default(connection: Connection, name: str, variants: Sequence[str]) -> None:
    """For games and events that are created from now on."""
    with connection.transaction():
        for variant in variants:
            connection.execute("DELETE FROM default_lexicons WHERE variant = %s", (variant,))
            if name != BUILT_IN:
                digest = chosen(connection, variant, max(VARIANTS[variant].sizes), name).digest
                connection.execute(
                    "INSERT INTO default_lexicons VALUES (%s, %s)", (variant, digest)
                )


def chosen(connection: Connection, variant: str, size: int, asked: str | None) -> Lexicon:
    """By name or by hash; or, if none is asked for, this server's default."""
    own = checked_board(variant, size).lexicon
    if asked is None and (asked := _defaults(connection).get(variant)) is None:
        return own
    lexicon = named(connection, asked, missing=Invalid)
    if lexicon.kind != own.kind:
        raise Invalid(f"lexicon: {variant} cannot be played with {asked}")
    if len(lexicon.stones) < (cells := len(board_of(size).names)):
        raise Invalid(
            f"lexicon: {asked} has {len(lexicon.stones)} stones, "
            f"too few for the {cells} cells of size {size}"
        )
    return lexicon


def with_lexicon_pinned(connection: Connection, body: Mapping[str, Any]) -> dict[str, Any]:
    """A request for a game or an event, with `lexicon` as a hash."""
    lexicon = chosen(connection, body["variant"], body["size"], body.get("lexicon"))
    return {**body, "lexicon": lexicon.digest}


def hash_of(connection: Connection, name: str, missing: type[Refusal] = NotFound) -> str:
    names, key = _names(connection), normalize("NFC", name).lower()
    if key not in names and key not in names.values():
        raise missing(f"there is no word list {quoted(name)}")
    return names.get(key, key)


def named(connection: Connection, name: str, missing: type[Refusal] = NotFound) -> Lexicon:
    return cache.load(connection, hash_of(connection, name, missing))


def described(connection: Connection) -> list[Document]:
    rows = [
        (name, digest, lexicon.kind, lexicon.stones, _count(lexicon))
        for name, lexicon, digest in SHIPPED
    ]
    rows += connection.execute("SELECT name, hash, 'words', stones, words FROM lexicons ORDER BY 1")
    defaults = {name: variant.lexicon.digest for name, variant in VARIANTS.items()}
    defaults |= _defaults(connection)
    return [
        {"id": digest, "name": name, "kind": kind, "stones": stones, "words": words}
        | {"variants": [v.name for v in VARIANTS.values() if v.lexicon.kind == kind]}
        | {"default_for": [variant for variant in VARIANTS if defaults[variant] == digest]}
        for name, digest, kind, stones, words in rows
    ]


def _count(lexicon: Lexicon) -> int | None:
    return len(lexicon.words) if isinstance(lexicon, WordList) else None


def _names(connection: Connection) -> dict[str, str]:
    added = connection.execute("SELECT name, hash FROM lexicons").fetchall()
    return {entry.name: entry.digest for entry in SHIPPED} | dict(added)


def _defaults(connection: Connection) -> dict[str, str]:
    return dict(connection.execute("SELECT variant, hash FROM default_lexicons").fetchall())
