"""Lexicons that are lists of words."""

import gzip
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cached_property
from importlib.resources import files
from typing import Self

from wyps._engine.lexicons.lexicon import LONGEST_PATH, digest_of, stones_from


def in_capitals(text: str, turkish: bool = False) -> str:
    """As words are listed and played. Like any German word game, it spells ß as SS.

    In Turkish the dotted i keeps its dot, since the dotless one is another letter.
    """
    if turkish:
        text = text.replace("i\u0307", "İ").replace("i", "İ")
    return unicodedata.normalize("NFC", text.upper().replace("ẞ", "SS"))


class WordList:
    """Words in capitals and NFC, read when first needed."""

    kind = "words"

    def __init__(self, read: Callable[[], Sequence[str]], stones: str) -> None:
        self._read = read
        self.stones = stones

    @classmethod
    def of(cls, words: list[str], stones: str) -> Self:
        return cls(words.copy, stones)

    @classmethod
    def from_text(cls, text: str) -> Self:
        _, stones, *words = text.split()
        return cls.of(words, stones)

    @cached_property
    def words(self) -> Sequence[str]:
        return sorted(self._read())

    @property
    def text(self) -> str:
        return "\n".join((self.kind, self.stones, *self.words, ""))

    @cached_property
    def digest(self) -> str:
        return digest_of(self.text)

    def objection(self, word: str) -> str | None:
        place = bisect_left(self.words, word)
        found = place < len(self.words) and self.words[place] == word
        return None if found else f"{word} is not in the word list"

    def listed_length(self, asked: int | None, *, on_server: bool = False) -> int:
        return min(asked or LONGEST_PATH, LONGEST_PATH)

    def vocabulary(self, length: int) -> Sequence[str]:
        return self.words


def _english() -> list[str]:
    packed = (files(__package__) / "data" / "words.txt.gz").read_bytes()
    return gzip.decompress(packed).decode().upper().split()


ENGLISH = WordList(
    _english,
    stones_from(
        {"E": 17, "A": 11, "IRS": 10, "T": 9, "NO": 8, "L": 7, "DU": 5}
        | {"CGMP": 4, "BHY": 3, "FKW": 2, "JQVXZ": 1}
    ),
)
ENGLISH_91 = WordList(
    lambda: ENGLISH.words,
    stones_from(
        {"E": 12, "ARS": 7, "IT": 6, "LNO": 5, "D": 4, "CGU": 3, "FHMPY": 2, "BJKQVWXZ": 1}
    ),
)
