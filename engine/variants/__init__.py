"""The ways to play. A new one, or a new version of one, is a `Variant` in this list."""

import copyreg

from wyps._engine.errors import InvalidPosition, either, quoted
from wyps._engine.variants.classic import ARITHMETIC, FULL_BOARD, PRIME, STANDARD
from wyps._engine.variants.modern import MODERN_1, MODERN_2
from wyps._engine.variants.variant import Variant

__all__ = ["EVERY_VERSION", "VARIANTS", "Variant", "variant_named"]

# Oldest version first. Old games need them: none may go or change.
EVERY_VERSION = {
    (variant.name, variant.version): variant
    for variant in (STANDARD, FULL_BOARD, ARITHMETIC, PRIME, MODERN_1, MODERN_2)
}

# The newest version of each, which new games get.
VARIANTS = {variant.name: variant for variant in EVERY_VERSION.values()}


def variant_named(name: object, version: object = None) -> Variant:
    """In this version of its rules, or else the newest."""
    if not isinstance(name, str) or name not in VARIANTS:
        raise InvalidPosition(f"the variant must be {either(VARIANTS)}, not {quoted(name)}")
    if version is None:
        return VARIANTS[name]
    if type(version) is not int or (name, version) not in EVERY_VERSION:
        known = either(number for other, number in EVERY_VERSION if other == name)
        raise InvalidPosition(f'"rules" must be {known} in {name}, not {quoted(version)}')
    return EVERY_VERSION[name, version]


# A position sent to another process must not carry the word list with it.
copyreg.pickle(Variant, lambda variant: (variant_named, (variant.name, variant.version)))
