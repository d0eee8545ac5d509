"""Who is looking at a page.

The first call in a request takes a connection, so a page never calls these while it holds one.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode

import msgspec
from flask import abort, g, redirect, request

from wyps._events.connection import now
from wyps._services.competitions.hosting.officers import in_charge
from wyps._services.core.refusals import NotAllowed, NotSignedIn
from wyps._services.games.vacations import queries as vacations
from wyps._services.web.http.context import backend, bearer_token
from wyps._services.web.live import news


@dataclass(frozen=True)
class Visitor:
    id: str
    name: str
    guest: bool
    unread: int
    turns: int
    # Only while one is running.
    vacation: vacations.VacationView | None
    # As the stream would tell it, in JSON.
    news: str
    moderator: bool


def current() -> Visitor | None:
    """None if nobody is signed in."""
    if "visitor" not in g:
        g.visitor = None
        with suppress(NotSignedIn, NotAllowed):
            g.visitor = _holder_of(bearer_token())
    found: Visitor | None = g.visitor
    return found


def _holder_of(token: str) -> Visitor | None:
    with backend().connection() as connection:
        if (text := news.of_token(connection, token)) is None:
            return None
        told = msgspec.json.decode(text)
        vacation = told["vacations"] and vacations.read(connection, told["id"], now(connection))
    running = vacation if vacation and vacation.away_since is not None else None
    turns = sum(game["turn"] for game in told["games"])
    account = told["id"], told["name"], told["guest"]
    return Visitor(*account, told["unread"], turns, running, text, told["moderator"])


def required() -> Visitor:
    # Flask's path is decoded, and a name in it may have a space or a question mark.
    here = f"{quote(request.path)}?{urlencode([*request.args.items(multi=True)])}".rstrip("?")
    return current() or abort(redirect(f"/sign-in?{urlencode({'next': here})}"))


def required_moderator() -> Visitor:
    if not required().moderator:
        raise NotAllowed("only a moderator can open that page")
    return required()


def is_moderator() -> bool:
    player = current()
    return bool(player and player.moderator)


def name() -> str | None:
    player = current()
    return player.name if player else None


def directs(competition: Mapping[str, Any]) -> bool:
    heads = in_charge(competition["director"], competition["officers"])
    return name() in (*heads, *competition["co_directors"])


def may_direct(competition: Mapping[str, Any]) -> bool:
    """A moderator can overrule the directors of any competition."""
    return directs(competition) or is_moderator()
