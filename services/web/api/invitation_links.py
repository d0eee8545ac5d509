"""Routes for the link that lets people into a club, a tournament or a league."""

from collections.abc import Callable
from functools import partial
from typing import Any

from marshmallow import Schema, fields

from wyps._events.connection import Connection
from wyps._services.competitions.competition import require_director_or_moderator
from wyps._services.core import texts
from wyps._services.players import invitations
from wyps._services.web.api.clubs import CLUB_ROUTES
from wyps._services.web.api.competitions import RESOURCES, Body
from wyps._services.web.api.mounting import Mountable
from wyps._services.web.http.context import backend, site
from wyps._services.web.http.fields import Flag, about, one_of, text
from wyps._services.web.http.routes import Routes

route = Routes("invitations", "The link that lets people into a club, tournament or league.")

_KINDS: dict[str, Mountable] = {each.streams.name: each for each in (CLUB_ROUTES, *RESOURCES)}

Link = dict[str, str | None]


class InvitationLinkSchema(Schema):
    link = fields.String(required=True, allow_none=True, metadata=about("Null if there is none."))
    code = fields.String(required=True, allow_none=True, metadata=about("For `/join`."))


class NewInvitationLinkSchema(Schema):
    renew = Flag(load_default=False, metadata=about("Replace the link, which stops working."))


class InvitationCodeSchema(Schema):
    code = text(200, required=True)


class InvitationSchema(Schema):
    kind = one_of(_KINDS, required=True)
    id = fields.String(required=True)
    name = fields.String(required=True)


@route("POST /invitations/preview", InvitationSchema, body=InvitationCodeSchema)
def preview_invitation(body: Body) -> dict[str, str]:
    """See what a link's code is for. It is a POST to keep the code out of addresses."""
    with backend().connection() as connection:
        kind, _, id = invitations.stream_behind(connection, body["code"]).partition("/")
        title = _KINDS[kind].streams.load(connection, id).state.terms.name
        return {"kind": kind, "id": id, "name": texts.read(connection, [title]).get(title, "")}


def _mount(resource: Mountable) -> None:
    writing = partial(resource.writing, route, answer=InvitationLinkSchema)

    def link_after(caller: str, id: str, change: Callable[[Connection, str], Any]) -> Link:
        with backend().connection() as connection:
            directed = resource.streams.load(connection, id).state
            require_director_or_moderator(connection, directed, caller)
            change(connection, resource.streams.stream(id))
            code = invitations.code_of(connection, resource.streams.stream(id))
        return {"link": code and invitations.link(site(), code), "code": code}

    @writing("GET /invitation-link")
    def get_competition_invitation_link(caller: str, id: str) -> Link:
        """Read the link, which only those in charge can."""
        return link_after(caller, id, lambda *_: None)

    @writing("POST /invitation-link", NewInvitationLinkSchema)
    def make_competition_invitation_link(caller: str, id: str, body: Body) -> Link:
        """Make the link, unless there is one. Whoever has it can join, until it is revoked."""
        return link_after(caller, id, partial(invitations.issue, renew=body["renew"]))

    @writing("DELETE /invitation-link")
    def revoke_competition_invitation_link(caller: str, id: str) -> Link:
        """Revoke the link. Those who came by it stay."""
        return link_after(caller, id, invitations.revoke)


for resource in _KINDS.values():
    _mount(resource)
