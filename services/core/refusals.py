"""Why a request is turned down, in words for the person who made it."""

from typing import ClassVar


class Refusal(Exception):
    status: ClassVar[int]


class Malformed(Refusal):
    status = 400


class NotSignedIn(Refusal):
    status = 401


class NotAllowed(Refusal):
    status = 403


class NotFound(Refusal):
    status = 404


class StateConflict(Refusal):
    """The request does not fit the state that things are in."""

    status = 409


class TooLarge(Refusal):
    status = 413


class Invalid(Refusal):
    status = 422


class Busy(Refusal):
    """There is too much work to take on more."""

    status = 503

    def __init__(self, detail: str, retry_after: int) -> None:
        super().__init__(detail)
        self.retry_after = retry_after


class TooMany(Busy):
    """The caller is over a limit."""

    status = 429


class CannotRun(Exception):
    """An operator's mistake or a missing part: the command line prints it and stops."""


class TryLater(Exception):
    """A job needs something outside that is down. It is retried, and logged without a traceback."""
