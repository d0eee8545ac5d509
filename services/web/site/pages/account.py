"""Signing in, and a player's own pages."""

import re

from flask import Blueprint, render_template, request

from wyps._events.connection import now
from wyps._services.games.vacations import queries as vacations
from wyps._services.notices import mailboxes
from wyps._services.notices import queries as notices
from wyps._services.players import tokens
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
@pages.get("/reset")
@pages.get("/confirm")
def door() -> str:
    wanted = request.args.get("next", "")
    return render_template(
        f"account{request.path}.html",
        next=wanted if _OWN_PATH.fullmatch(wanted) else "/",
        sends_mail=backend().settings.mail_server is not None,
    )


@pages.get("/settings")
def settings() -> str:
    player = visitor.required()
    with backend().connection() as connection:
        mailbox = mailboxes.of(connection, player.id)
        vacation = vacations.read(connection, player.id, now(connection))
        live = tokens.live(connection, player.id)
    return render_template(
        "account/settings.html",
        player=player,
        mailbox=mailbox,
        sends_mail=backend().settings.mail_server is not None,
        vacation=vacation,
        tokens=live,
    )


@pages.get("/inbox")
def inbox() -> str:
    player = visitor.required()
    with backend().connection() as connection:
        page = notices.inbox(connection, player.id, asked_page(InboxQuery))
    return render_template("account/inbox.html", page=page)
