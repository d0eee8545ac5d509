"""Argon2id hashes of passwords."""

import unicodedata
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from wyps._services.core.threads import off_the_event_loop

SHORTEST, LONGEST = 8, 1024

# OWASP's minimum. The parameters are stored in each hash, so raising them breaks no account.
_hasher = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


def hashed(password: str) -> str:
    return off_the_event_loop(lambda: _hasher.hash(_normal(password)))


def matches(stored: str | None, password: str) -> bool:
    def verify() -> bool:
        try:
            return _hasher.verify(stored or _decoy(), _normal(password)) and stored is not None
        except VerificationError:
            return False

    return off_the_event_loop(verify)


@cache
def _decoy() -> str:
    """Checked when there is no account, so that the time taken tells nothing."""
    return _hasher.hash("")


def _normal(password: str) -> str:
    # Keyboards differ in how they compose an accented letter.
    return unicodedata.normalize("NFC", password)
