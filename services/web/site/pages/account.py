"""Signing in, and a player's own pages."""

import re

from flask import Blueprint, Response, render_template, request

from wyps._events.connection import now
from wyps._services.games.vacations import queries as vacations
from wyps._services.moderation import sanctioning
from wyps._services.notices import mailboxes
from wyps._services.notices import queries as notices
from wyps._services.players import blocks, preferences, tokens
from wyps._services.web.api.notices import InboxQuery
from wyps._services.web.http.context import backend
from wyps._services.web.site import visitor
from wyps._services.web.site.address import asked_page

pages = Blueprint("account_pages", __name__)

# Browsers read //host, /\host and a slash with a tab after it as another site.
_OWN_PATH = re.compile(r"/(?![/\\])[^\x00-\x20]*")


@pages.get("/sign-in")
@pages.get("/sign-up")
@pages.get("/forgot")
@pages.get("/claim")
@pages.get("/invitation")
@pages.get("/reset")
@pages.get("/confirm")
def door() -> str:
    wanted = request.args.get("next", "")
    return render_template(
        f"account{request.path}.html",
        next=wanted if _OWN_PATH.fullmatch(wanted) else "/",
        sends_mail=backend().settings.mail_server is not None,
    )


@pages.get("/unsubscribe")
def unsubscribe() -> str:
    """It only asks, since mail scanners open every link."""
    return render_template("account/unsubscribe.html", code=request.args.get("code", ""))


@pages.post("/unsubscribe")
def unsubscribe_in_one_click() -> Response:
    """What a mail program sends for its own button (RFC 8058). It must not be redirected."""
    with backend().connection() as connection:
        mailboxes.unsubscribe(connection, request.args.get("code", ""))
    return Response("You will get no more mail about your games.\n", mimetype="text/plain")


@pages.get("/settings")
def settings() -> str:
    player = visitor.required()
    with backend().connection() as connection:
        mailbox = mailboxes.of(connection, player.id)
        vacation = vacations.read(connection, player.id, now(connection))
        live = tokens.live(connection, player.id)
        chosen, blocked = (
            preferences.of(connection, player.id),
            blocks.listed(connection, player.id),
        )
        sanctions = sanctioning.of_player(connection, player.id)
    return render_template(
        "account/settings.html",
        player=player,
        mailbox=mailbox,
        sends_mail=backend().settings.mail_server is not None,
        vacation=vacation,
        tokens=live,
        preferences=chosen,
        blocked=blocked,
        sanctions=sanctions,
    )


@pages.get("/inbox")
def inbox() -> str:
    player = visitor.required()
    with backend().connection() as connection:
        page = notices.inbox(connection, player.id, asked_page(InboxQuery))
    return render_template("account/inbox.html", page=page)
