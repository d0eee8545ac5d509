"""What the engine refuses, in words that can be shown to a player."""

from collections.abc import Iterable


class IllegalMove(ValueError):
    """The move cannot be read, or the rules do not allow it."""


class InvalidPosition(ValueError):
    """The description is not of a position that the rules know."""


def either(choices: Iterable[object]) -> str:
    """`a`, `a or b`, `a, b or c`."""
    *others, last = map(str, choices)
    return f"{', '.join(others)} or {last}" if others else last


def quoted(value: object) -> str:
    """Someone's input, made short and printable enough to repeat in a message."""
    text = repr(value)
    return text if len(text) <= 40 else f"{text[:37]}..."
