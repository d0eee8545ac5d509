"""`prime`: a prime number of any length, with no leading zero."""

from math import isqrt
from typing import TYPE_CHECKING

import gmpy2

from wyps._engine.lexicons.digits import DIGITS
from wyps._engine.lexicons.lexicon import digest_of

if TYPE_CHECKING:
    from wyps._engine.lexicons.lexicon import Vocabulary

# No prefix rules a prime out, so each further digit multiplies a list of moves by about five.
USUAL_LISTED_LENGTH = 5
LONGEST_LISTED_LENGTH = 8
LONGEST_SERVED_LENGTH = 6


class Primes:
    stones = DIGITS
    kind = "prime"
    text = f"{kind}\n{stones}\n"
    digest = digest_of(text)

    def objection(self, word: str) -> str | None:
        if word.startswith("0"):
            return f"{word} begins with a zero"
        # Baillie-PSW uses no randomness, so every replay of a game reaches the same verdict.
        return None if gmpy2.is_strong_bpsw_prp(int(word)) else f"{word} is not a prime"

    def listed_length(self, asked: int | None, *, on_server: bool = False) -> int:
        if on_server and asked and asked > LONGEST_SERVED_LENGTH:
            raise ValueError(f"the server lists primes of up to {LONGEST_SERVED_LENGTH} digits")
        if asked and asked > LONGEST_LISTED_LENGTH:
            raise ValueError(
                f"primes are listed up to {LONGEST_LISTED_LENGTH} digits, not {asked}; "
                "longer ones can still be played"
            )
        return asked or USUAL_LISTED_LENGTH

    def vocabulary(self, length: int) -> "Vocabulary":
        import numpy as np

        sieve = np.ones(10**length, dtype=np.bool_)
        for factor in range(2, isqrt(len(sieve)) + 1):
            if sieve[factor]:
                sieve[factor * factor :: factor] = False
        sieve[:10] = False
        return np.sort(np.flatnonzero(sieve).astype(f"U{length}"))


PRIMES = Primes()
