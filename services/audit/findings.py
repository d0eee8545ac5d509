"""What a check finds: a fault, or a report of what it did and did not establish."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from wyps._events.event import Event
from wyps._services.core.refusals import CannotRun, Refusal
from wyps._services.core.streams import UnknownEvent


class Fault(Exception):
    """Something that an honest server could not have written."""


class BadEvent(Fault):
    def __init__(self, stream: str, version: int, reason: str) -> None:
        super().__init__(f"event {version} of {stream} {reason}")


class CannotCheck(CannotRun):
    """It may be honest, but it needs something that is not at hand."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Fault(otherwise)


@contextmanager
def blaming(event: Event) -> Iterator[None]:
    """Whatever goes wrong in judging or replaying this event is its fault."""
    try:
        yield
    except BadEvent:
        raise
    except (Fault, Refusal, UnknownEvent, ValueError, ArithmeticError) as error:
        raise BadEvent(event.stream, event.version, f"({event.type}) is wrong: {error}") from error
    except LookupError as error:
        reason = f"({event.type}) is wrong: it refers to something that is not there"
        raise BadEvent(event.stream, event.version, reason) from error


@dataclass
class Report:
    title: str = ""
    established: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    # Lists under their headings, such as the standings.
    lists: dict[str, list[str]] = field(default_factory=dict)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def printable(text: str) -> str:
    """A file's words must not steer the terminal, or pass for a line of our own."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
