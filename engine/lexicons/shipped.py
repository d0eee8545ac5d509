"""Every lexicon that is or ever was a variant's default. Old games need them: none may go."""

from typing import NamedTuple

from wyps._engine.lexicons.lexicon import Lexicon
from wyps._engine.lexicons.primes import PRIMES
from wyps._engine.lexicons.sequences import SEQUENCES
from wyps._engine.lexicons.words import ENGLISH, ENGLISH_91


class Shipped(NamedTuple):
    name: str
    lexicon: Lexicon
    # Written out, so that finding a lexicon by its hash reads no word.
    digest: str


SHIPPED = (
    Shipped("english", ENGLISH, "b46723b4d79422bc34a18379fa9a727077ccbc463cbeb86c9e7eb929b06efa31"),
    Shipped(
        "english-91", ENGLISH_91, "a8312ac6d3366aa876f4799b7886f3ab30664a1364029b1c44717ab7b98ef77b"
    ),
    Shipped("arithmetic", SEQUENCES, SEQUENCES.digest),
    Shipped("prime", PRIMES, PRIMES.digest),
)
