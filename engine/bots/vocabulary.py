"""The words that a bot allows itself. Any word in the lexicon may still be played against it."""

import gzip
from importlib.resources import files
from typing import Literal

from engine.lexicons.lexicon import Lexicon
from engine.lexicons.words import ENGLISH, WordList

Vocabulary = Literal["everyday", "decent", "whole"]


def _shipped(name: str) -> set[str]:
    packed = (files(__package__) / "data" / f"{name}.txt.gz").read_bytes()
    return set(gzip.decompress(packed).decode().upper().split())


def _decent() -> list[str]:
    offensive = _shipped("offensive")
    return [word for word in ENGLISH.words if word not in offensive]


_ENGLISH_PARTS = {
    "decent": WordList(_decent, ENGLISH.stones),
    "everyday": WordList(
        lambda: list(_shipped("everyday").intersection(_decent())), ENGLISH.stones
    ),
}


def part_of(lexicon: Lexicon, vocabulary: Vocabulary) -> Lexicon:
    return _ENGLISH_PARTS.get(vocabulary, lexicon) if lexicon is ENGLISH else lexicon
