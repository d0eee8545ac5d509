"""Draws that anyone can check once the seed is revealed. The format is in docs/formats.md."""

import hmac
import secrets
from collections.abc import Sequence
from hashlib import sha256
from itertools import count

from wyps._events.event import canonical

_RANGE = 1 << 256


def new_seed() -> bytes:
    return secrets.token_bytes(32)


def commitment(seed: bytes) -> str:
    return sha256(seed).hexdigest()


def draw(seed: bytes, game: str, moves: Sequence[str], left: str, how_many: int) -> str:
    """The stones that come out of the bag after these moves, in order."""
    before_counter = canonical([game, list(moves)]).removesuffix(b"]")
    numbers = (
        int.from_bytes(hmac.digest(seed, b"%b,%d]" % (before_counter, counter), "sha256"))
        for counter in count()
    )
    bag = sorted(left)
    drawn = ""
    for _ in range(how_many):
        # Numbers from the last, incomplete lap of the range would favour the first stones.
        fair_below = _RANGE - _RANGE % len(bag)
        drawn += bag.pop(next(number for number in numbers if number < fair_below) % len(bag))
    return drawn
