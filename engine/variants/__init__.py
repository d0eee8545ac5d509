"""The ways to play. A new one is a module that makes a `Variant`, and its name in this list."""

from wyps._engine.errors import InvalidPosition, either, quoted
from wyps._engine.variants.classic import ARITHMETIC, FULL_BOARD, PRIME, STANDARD
from wyps._engine.variants.modern import MODERN
from wyps._engine.variants.variant import Variant

__all__ = ["RULES_VERSION", "VARIANTS", "Variant", "variant_named"]

# Stored games pin this. A ruling that would change an old game's outcome needs a new number.
RULES_VERSION = 1

VARIANTS = {variant.name: variant for variant in (STANDARD, FULL_BOARD, ARITHMETIC, PRIME, MODERN)}


def variant_named(name: object) -> Variant:
    if not isinstance(name, str) or name not in VARIANTS:
        raise InvalidPosition(f"the variant must be {either(VARIANTS)}, not {quoted(name)}")
    return VARIANTS[name]
