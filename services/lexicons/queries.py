"""Reading word lists, and choosing one for a game."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypedDict
from unicodedata import normalize

from wyps._engine.board import board_of
from wyps._engine.errors import quoted
from wyps._engine.lexicons.lexicon import LONGEST_PATH, Lexicon
from wyps._engine.lexicons.shipped import SHIPPED
from wyps._engine.lexicons.words import WordList, in_capitals
from wyps._engine.variants import VARIANTS
from wyps._events.connection import Connection
from wyps._services.core.refusals import Invalid, NotFound, Refusal
from wyps._services.lexicons import cache
from wyps._services.lexicons.boards import checked_board


class LexiconView(TypedDict):
    id: str
    name: str
    kind: str
    stones: str
    words: int | None
    variants: list[str]
    default_for: list[str]


@dataclass(frozen=True)
class WordVerdict:
    word: str
    valid: bool
    detail: str | None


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
    """A request for a game or a competition, with `lexicon` as a hash."""
    lexicon = chosen(connection, body["variant"], body["size"], body.get("lexicon"))
    return {**body, "lexicon": lexicon.digest}


def hash_of(connection: Connection, name: str, missing: type[Refusal] = NotFound) -> str:
    names, key = hashes_by_name(connection), normalize("NFC", name).lower()
    if key not in names and key not in names.values():
        raise missing(f"there is no word list {quoted(name)}")
    return names.get(key, key)


def named(connection: Connection, name: str, missing: type[Refusal] = NotFound) -> Lexicon:
    return cache.load(connection, hash_of(connection, name, missing))


def look_up(connection: Connection, name: str, word: str) -> WordVerdict:
    """Whether a word, a sequence or a prime can be played."""
    lexicon = named(connection, name)
    word = in_capitals(word.strip(), turkish="İ" in lexicon.stones)
    if len(word) > LONGEST_PATH:
        raise Invalid(f"no board has room for more than {LONGEST_PATH} stones")
    detail: str | None
    if strange := [letter for letter in word if letter not in lexicon.stones]:
        detail = f"there is no stone {strange[0]!r}"
    elif len(word) < 2:
        detail = "a word has two stones or more, though a single stone can always be played"
    else:
        detail = lexicon.objection(word)
    return WordVerdict(word, detail is None, detail)


def read(connection: Connection, name: str) -> LexiconView:
    digest = hash_of(connection, name)
    return next(shown for shown in listed(connection) if shown["id"] == digest)


def listed(connection: Connection) -> list[LexiconView]:
    rows = [
        (name, digest, lexicon.kind, lexicon.stones, _count(lexicon))
        for name, lexicon, digest in SHIPPED
    ]
    rows += connection.execute("SELECT name, hash, 'words', stones, words FROM lexicons ORDER BY 1")
    defaults = {name: variant.lexicon.digest for name, variant in VARIANTS.items()}
    defaults |= _defaults(connection)
    return [
        LexiconView(
            id=digest,
            name=name,
            kind=kind,
            stones=stones,
            words=words,
            variants=[v.name for v in VARIANTS.values() if v.lexicon.kind == kind],
            default_for=[variant for variant in VARIANTS if defaults[variant] == digest],
        )
        for name, digest, kind, stones, words in rows
    ]


def _count(lexicon: Lexicon) -> int | None:
    return len(lexicon.words) if isinstance(lexicon, WordList) else None


def hashes_by_name(connection: Connection) -> dict[str, str]:
    added = connection.execute("SELECT name, hash FROM lexicons").fetchall()
    return {entry.name: entry.digest for entry in SHIPPED} | dict(added)


def _defaults(connection: Connection) -> dict[str, str]:
    return dict(connection.execute("SELECT variant, hash FROM default_lexicons").fetchall())
