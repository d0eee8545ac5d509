"""Signing in, and a player's own pages."""

import re

from flask import Blueprint, render_template, request

from wyps._services.web.http.context import backend
from wyps._services.web.site import visitor
from wyps._services.web.site.reads import asked_page, items, read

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
    return render_template(
        "account/settings.html",
        player=visitor.required(),
        mailbox=read("/me/email"),
        sends_mail=backend().settings.mail_server is not None,
        vacation=read("/me/vacation"),
        tokens=items("/tokens"),
    )


@pages.get("/inbox")
def inbox() -> str:
    visitor.required()
    return render_template("account/inbox.html", page=asked_page("/inbox"))
