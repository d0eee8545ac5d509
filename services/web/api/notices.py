"""Routes for the inbox and for e-mail."""

from collections.abc import Callable
from typing import Any

from marshmallow import Schema, fields, validate

from wyps._services.core.backend import Transaction
from wyps._services.core.paging import Page
from wyps._services.core.refusals import Invalid
from wyps._services.notices import commands, mailboxes, queries
from wyps._services.notices.mailboxes import Mailbox
from wyps._services.notices.wording import SENTENCES, Notice
from wyps._services.players import commands as accounts
from wyps._services.players import passwords
from wyps._services.web.http.context import backend
from wyps._services.web.http.fields import (
    Flag,
    PageQuery,
    Time,
    about,
    one_of,
    page_schema,
    whole_number,
)
from wyps._services.web.http.routes import Routes
from wyps._services.web.limits.declared import ACCOUNTS, HEAVY_WRITES, OWN_PASSWORD
from wyps._services.web.schemas.players import CodeSchema

route = Routes("notices", "Your inbox, and e-mail.")

_LONGEST_ADDRESS = 254
_NO_MAIL = {409: "This server does not send e-mail."}


class NoticeSchema(Schema):
    id = fields.Integer(required=True)
    kind = one_of(SENTENCES, required=True)
    text = fields.String(required=True)
    game = fields.String(allow_none=True)
    tournament = fields.String(allow_none=True)
    league = fields.String(allow_none=True)
    club = fields.String(allow_none=True)
    series = fields.String(allow_none=True)
    created_at = Time(required=True)
    read = fields.Boolean(required=True)


class InboxQuery(PageQuery):
    unread = fields.Boolean(load_default=False)


class ReadSchema(Schema):
    ids = fields.List(whole_number(0, 2**53), load_default=None, metadata=about("Default: all."))


class MailboxSchema(Schema):
    address = fields.String(required=True, allow_none=True)
    confirmed = fields.Boolean(required=True)
    enabled = fields.Boolean(required=True)
    pending = fields.String(
        allow_none=True, metadata=about("It replaces `address` once it is confirmed too.")
    )


class AddressSchema(Schema):
    address = fields.String(required=True, validate=validate.Length(max=_LONGEST_ADDRESS))
    password = fields.String(
        required=True,
        validate=validate.Length(max=passwords.LONGEST),
        metadata=about("Yours, since whoever holds the address can reset it.", format="password"),
    )


class MailSwitchSchema(Schema):
    enabled = Flag(required=True)


class ResetRequestSchema(Schema):
    name = fields.String(
        validate=validate.Length(1, _LONGEST_ADDRESS),
        metadata=about("The player's name, or their e-mail address."),
    )
    address = fields.String(
        validate=validate.Length(1, _LONGEST_ADDRESS), metadata=about("In place of `name`.")
    )


class UnsubscribeSchema(Schema):
    code = fields.String(required=True, metadata=about("From the link at the end of a mail."))


def _mailbox_after(player: str, change: Callable[[Transaction], object]) -> Mailbox:
    backend().transact(change)
    return get_email(player)


@route("GET /inbox", page_schema(NoticeSchema), query=InboxQuery, signed_in=True)
def get_inbox(caller: str, query: queries.InboxFilter) -> Page[Notice]:
    """List your notices, newest first."""
    with backend().connection() as connection:
        return queries.inbox(connection, caller, query)


@route("POST /inbox/read", None, status=204, body=ReadSchema, signed_in=True)
def mark_notices_read(caller: str, body: dict[str, Any]) -> None:
    """Mark notices as read."""
    with backend().connection() as connection:
        commands.mark_read(connection, caller, body["ids"])


@route("GET /me/email", MailboxSchema, signed_in=True)
def get_email(caller: str) -> Mailbox:
    """See your e-mail address."""
    with backend().connection() as connection:
        return mailboxes.of(connection, caller)


@route(
    "PUT /me/email",
    MailboxSchema,
    body=AddressSchema,
    signed_in=True,
    also=_NO_MAIL,
    limits=[HEAVY_WRITES, OWN_PASSWORD],
)
def set_email(caller: str, body: dict[str, Any]) -> Mailbox:
    """Give an address. It gets a link to confirm it, and nothing else until then.

    A confirmed address stays in use meanwhile, and the new one is `pending`.
    """
    accounts.check_password(backend(), caller, body["password"])
    return _mailbox_after(caller, lambda t: mailboxes.set_address(t, caller, body["address"]))


@route(
    "PATCH /me/email", MailboxSchema, body=MailSwitchSchema, signed_in=True, limits=[HEAVY_WRITES]
)
def switch_email(caller: str, body: dict[str, Any]) -> Mailbox:
    """Turn mail about your games off or on."""
    return _mailbox_after(caller, lambda t: mailboxes.enable(t.begin(), caller, body["enabled"]))


@route("DELETE /me/email", MailboxSchema, signed_in=True, limits=[HEAVY_WRITES])
def remove_email(caller: str) -> Mailbox:
    """Remove your address."""
    return _mailbox_after(caller, lambda t: mailboxes.remove(t.begin(), caller))


@route("DELETE /me/email/pending", MailboxSchema, signed_in=True)
def drop_pending_email(caller: str) -> Mailbox:
    """Keep your confirmed address, and forget the one that was to replace it."""
    return _mailbox_after(caller, lambda t: mailboxes.drop_pending(t.begin(), caller))


@route("POST /unsubscribe", None, status=204, body=UnsubscribeSchema)
def unsubscribe(body: dict[str, Any]) -> None:
    """Turn mail about your games off, without signing in."""
    with backend().connection() as connection:
        mailboxes.unsubscribe(connection, body["code"])


@route("POST /confirm", MailboxSchema, body=CodeSchema)
def confirm_email(body: dict[str, Any]) -> Mailbox:
    """Confirm an address with the code that was mailed to it."""
    return get_email(backend().transact(lambda t: mailboxes.confirm(t, body["code"])))


@route(
    "POST /reset-requests",
    None,
    status=202,
    body=ResetRequestSchema,
    also=_NO_MAIL,
    limits=[ACCOUNTS],
)
def ask_for_password_reset(body: dict[str, Any]) -> tuple[dict[str, Any], int]:
    """Have a link mailed to the player's confirmed address, if there is one."""
    if len(body) != 1:
        raise Invalid("name: give either a name or an address")
    backend().transact(lambda t: mailboxes.ask_for_reset(t, *body.values()))
    return {}, 202
