"""The words that a bot allows itself. Any word in the lexicon may still be played against it."""

import gzip
from functools import lru_cache
from importlib.resources import files
from typing import Literal

from wyps._engine.lexicons.lexicon import Lexicon
from wyps._engine.lexicons.words import ENGLISH, ENGLISH_91, WordList

Vocabulary = Literal["everyday", "decent", "whole"]


def _shipped(name: str) -> set[str]:
    packed = (files(__package__) / "data" / f"{name}.txt.gz").read_bytes()
    return set(gzip.decompress(packed).decode().upper().split())


def part_of(lexicon: Lexicon, vocabulary: Vocabulary) -> Lexicon:
    """Only its words count, not its stones."""
    if vocabulary == "whole" or not isinstance(lexicon, WordList):
        return lexicon
    return _part(ENGLISH if lexicon is ENGLISH_91 else lexicon, vocabulary)


@lru_cache(maxsize=16)
def _part(lexicon: WordList, vocabulary: Vocabulary) -> WordList:
    offensive = _shipped("offensive")
    words = [word for word in lexicon.words if word not in offensive]
    if vocabulary == "everyday":
        everyday = _shipped("everyday")
        known = [word for word in words if word in everyday]
        # In another language, the lower levels are held back only by the length of their words.
        words = known if len(known) > len(everyday) / 2 else words
    return WordList(lambda: words, lexicon.stones)


def is_in(lexicon: Lexicon, vocabulary: Vocabulary, word: str) -> bool:
    """Whether a legal move's word is in this part of the lexicon."""
    part = part_of(lexicon, vocabulary)
    return len(word) < 2 or part is lexicon or not part.objection(word)
