"""The rules of 2009, and the three variants that were published with them."""

from wyps._engine.lexicons.primes import PRIMES
from wyps._engine.lexicons.sequences import SEQUENCES
from wyps._engine.lexicons.words import ENGLISH
from wyps._engine.supply import SharedRack
from wyps._engine.variants.variant import Variant

_SIZES = (7, 10, 13, 16)

STANDARD = Variant("standard", _SIZES, ENGLISH, SharedRack, "at once")
FULL_BOARD = Variant("full-board", (7, 10), ENGLISH, SharedRack, "on the full board")
ARITHMETIC = Variant("arithmetic", _SIZES, SEQUENCES, SharedRack, "at once")
PRIME = Variant("prime", _SIZES, PRIMES, SharedRack, "at once")
