"""Who is looking at a page."""

from contextlib import suppress
from urllib.parse import urlencode

from flask import abort, g, redirect, request

from wyps._services.core.projection import Document
from wyps._services.core.refusals import NotAllowed, NotSignedIn
from wyps._services.web.site.reads import items, read

# The header shows "9+" for more.
_COUNTED = 10


def current() -> Document | None:
    """The player, with how many notices and moves are waiting; None if not signed in."""
    if "visitor" not in g:
        g.visitor = None
        with suppress(NotSignedIn, NotAllowed):
            player = read("/me")
            g.visitor = player | {
                "unread": len(items("/inbox", unread=True, limit=_COUNTED)),
                "turns": len(items("/games", to_move=player["name"], limit=_COUNTED)),
            }
    found: Document | None = g.visitor
    return found


def required() -> Document:
    return current() or abort(redirect(f"/sign-in?{urlencode({'next': request.path})}"))


def name() -> str | None:
    player = current()
    return player["name"] if player else None


def directs(event: Document) -> bool:
    return name() in (event["director"], *event["co_directors"])
