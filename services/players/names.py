"""What a player may be called, and when two names are the same."""

import unicodedata

from wyps._services.core.refusals import Invalid

LONGEST_NAME = 60
HOUSE_PREFIX = "bot-"

# Letters and marks by category, but drawn as nothing.
_BLANKS = frozenset("\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0") | frozenset(
    map(chr, [*range(0x180B, 0x1810), *range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0)])
)


def key_of(name: str) -> str:
    """Equal for names that differ only in case, spacing, width or kind of dash or slash."""
    name = without_slash(name)
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    plain = "".join("-" if unicodedata.category(c) == "Pd" else c for c in folded)
    return " ".join(plain.split())


def without_slash(name: str) -> str:
    """With a division slash, which looks the same and does not split an address."""
    return name.replace("/", "\u2215")


def checked(name: str) -> str:
    """The name as it will be kept."""
    for character in name:
        if unicodedata.category(character).startswith("C") or character in _BLANKS:
            raise Invalid(f"a name cannot hold the invisible character U+{ord(character):04X}")
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not any(character.isalnum() for character in name):
        raise Invalid("a name needs at least one letter or digit")
    if len(name) > LONGEST_NAME:
        raise Invalid(f"a name can have at most {LONGEST_NAME} characters")
    if "/" in name:
        raise Invalid("a name cannot hold a slash, since it becomes part of an address")
    if key_of(name).startswith(HOUSE_PREFIX):
        raise Invalid(f"names that begin with {HOUSE_PREFIX} are reserved for the house bots")
    return name


def is_house(player: str | None) -> bool:
    """A house bot's id is its name. No other id has a dash."""
    return player is not None and player.startswith(HOUSE_PREFIX)
