"""How rare an English word is, by the sizes of dictionary that hold it."""

import gzip
from functools import cache
from importlib.resources import files

from wyps._engine.bots.vocabulary import is_in
from wyps._engine.lexicons.lexicon import Lexicon
from wyps._engine.lexicons.words import ENGLISH, ENGLISH_91, WordList

RARITIES = ("everyday", "uncommon", "rare", "obscure")


@cache
def _grade(name: str) -> WordList:
    packed = (files(__package__) / "data" / f"{name}.txt.gz").read_bytes()
    return WordList.of(gzip.decompress(packed).decode().upper().split(), ENGLISH.stones)


def rarity_of(lexicon: Lexicon, word: str) -> int | None:
    """A place in `RARITIES`, for a legal move's word. None for numbers and other word lists."""
    if lexicon not in (ENGLISH, ENGLISH_91):
        return None
    if is_in(lexicon, "everyday", word):
        return 0
    return next((place for place in (1, 2) if not _grade(RARITIES[place]).objection(word)), 3)
