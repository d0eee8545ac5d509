"""The limits that a route can declare, as in `@route(..., limits=[DOWNLOADS])`.

An address may be a whole club, so its limits are wide, and the narrow ones are on each token.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from wyps._services.web.limits.rates import Rate

View = TypeVar("View", bound=Callable[..., Any])


@dataclass(frozen=True)
class PerAddress:
    rate: Rate


@dataclass(frozen=True)
class PerToken:
    rate: Rate


@dataclass(frozen=True)
class OpenGames:
    """Of the games that the caller has begun."""

    most: int


@dataclass(frozen=True)
class OpenStreams:
    from_one_address: int
    # This holds even where limits are turned off.
    in_all: int


@dataclass(frozen=True)
class PasswordTries:
    """At the caller's account, or else at the one that the body's `name` gives."""

    signed_in: bool


@dataclass(frozen=True)
class Unlimited:
    """Frees a route from the limits that all others have."""


Limit = PerAddress | PerToken | OpenGames | OpenStreams | PasswordTries | Unlimited

# Every route has the first of these, and every route that changes something has both.
REQUESTS = PerAddress(Rate("requests from this address", 10_000, 18_000))
WRITES = PerToken(Rate("changes by this account", 1_000, 3_000))

ACCOUNTS = PerAddress(Rate("sign-ups and sign-ins from this address", 2_000, 120))
DOWNLOADS = PerAddress(Rate("large downloads from this address", 1_000, 120))
FEEDS = PerAddress(Rate("calendars and feeds from this address", 1_000, 600))
PICTURES = PerAddress(Rate("pictures of boards from this address", 100, 60))
QUESTIONS = PerAddress(Rate("questions for the bots from this address", 1_000, 1_200))
HEAVY_WRITES = PerToken(Rate("uploads, new events and analyses by this account", 200, 60))
MESSAGES = PerToken(Rate("messages by this account", 20, 20))
OPEN_GAMES = OpenGames(500)
# Below the server's 10,000 connections, so that spectators cannot crowd out the players.
STREAMS = OpenStreams(from_one_address=4_000, in_all=8_000)
OWN_PASSWORD = PasswordTries(signed_in=True)
NAMED_PASSWORD = PasswordTries(signed_in=False)
UNLIMITED = Unlimited()


def limited(*limits: Limit) -> Callable[[View], View]:
    """For a view outside the API. One inside it says `limits=` to its route."""

    def declare(view: View) -> View:
        vars(view)["limits"] = limits
        return view

    return declare


def limits_of(view: Callable[..., Any] | None) -> Sequence[Limit]:
    return getattr(view, "limits", ())
