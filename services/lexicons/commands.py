"""Adding a word list, and making it a default."""

import gzip
import re
from collections.abc import Sequence
from unicodedata import normalize

from wyps._engine.errors import quoted
from wyps._engine.lexicons.shipped import SHIPPED
from wyps._engine.lexicons.words import WordList
from wyps._engine.variants import VARIANTS
from wyps._events.connection import Connection
from wyps._services.core.refusals import Invalid
from wyps._services.lexicons import cache, queries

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
    for kept, digest in queries.hashes_by_name(connection).items():
        if digest == lexicon.digest:
            return kept
    raise Invalid(f"another word list is called {name}: choose a new name, such as {name}-2")


def make_default(connection: Connection, name: str, variants: Sequence[str]) -> None:
    """For games and competitions that are created from now on."""
    with connection.transaction():
        for variant in variants:
            connection.execute("DELETE FROM default_lexicons WHERE variant = %s", (variant,))
            if name != BUILT_IN:
                digest = queries.chosen(
                    connection, variant, max(VARIANTS[variant].sizes), name
                ).digest
                connection.execute(
                    "INSERT INTO default_lexicons VALUES (%s, %s)", (variant, digest)
                )
