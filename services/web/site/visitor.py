"""Who is looking at a page.

The first call in a request takes a connection, so a page never calls these while it holds one.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from flask import abort, g, redirect, request

from wyps._events.connection import now
from wyps._services.core.refusals import NotAllowed, NotSignedIn
from wyps._services.games import queries as games
from wyps._services.games.vacations import queries as vacations
from wyps._services.notices import queries as notices
from wyps._services.players import queries as players
from wyps._services.players import tokens
from wyps._services.web.http.context import backend, bearer_token

# The header shows "9+" for more.
_COUNTED = 10


@dataclass(frozen=True)
class Visitor:
    id: str
    name: str
    guest: bool
    unread: int
    turns: int
    # Only while one is running.
    vacation: vacations.VacationView | None


def current() -> Visitor | None:
    """None if nobody is signed in."""
    if "visitor" not in g:
        g.visitor = None
        with suppress(NotSignedIn, NotAllowed):
            g.visitor = _holder_of(bearer_token())
    found: Visitor | None = g.visitor
    return found


def _holder_of(token: str) -> Visitor:
    with backend().connection() as connection:
        id = tokens.owner(connection, token)
        profile = players.profile(connection, players.name_of(connection, id))
        unread = notices.count_unread(connection, id, _COUNTED)
        turns = games.count_turns(connection, id, _COUNTED)
        vacation = vacations.read(connection, id, now(connection))
    running = None if vacation.away_since is None else vacation
    return Visitor(id, profile["name"], profile["guest"], unread, turns, running)


def required() -> Visitor:
    return current() or abort(redirect(f"/sign-in?{urlencode({'next': request.path})}"))


def name() -> str | None:
    player = current()
    return player.name if player else None


def directs(competition: Mapping[str, Any]) -> bool:
    return name() in (competition["director"], *competition["co_directors"])
