"""Routes for announcements, in tournaments, leagues and clubs alike."""

from collections.abc import Callable
from functools import partial

from marshmallow import Schema, fields

from wyps._services.clubs.state import Club
from wyps._services.competitions.announcements import commands as announcements
from wyps._services.competitions.announcements import queries
from wyps._services.competitions.competition import Competition
from wyps._services.core.backend import Transaction
from wyps._services.web.api.clubs import CLUB_ROUTES
from wyps._services.web.api.competitions import RESOURCES, Body
from wyps._services.web.api.mounting import Mountable
from wyps._services.web.http.context import backend
from wyps._services.web.http.fields import Flag, Time, about, text
from wyps._services.web.http.routes import Routes
from wyps._services.web.limits.declared import HEAVY_WRITES

route = Routes("announcements", "What directors tell their players, and officers their club.")

Listed = dict[str, list[queries.Announcement]]


class NewAnnouncementSchema(Schema):
    text = text(2000, required=True)
    pinned = Flag(load_default=True, metadata=about("Shown at the top of the competition's pages."))


class PinSchema(Schema):
    pinned = Flag(required=True)


class AnnouncementSchema(NewAnnouncementSchema):
    id = fields.Integer(required=True)
    by = fields.String(required=True)
    hidden = fields.Boolean(metadata=about("By a moderator."))
    created_at = Time(required=True)


class AnnouncementsSchema(Schema):
    items = fields.List(fields.Nested(AnnouncementSchema), required=True)


def _mount(resource: Mountable) -> None:
    streams = resource.streams
    writing = partial(resource.writing, route, answer=AnnouncementsSchema)

    def listed_after(
        id: str, command: Callable[[Transaction, str, Competition | Club], None]
    ) -> Listed:
        def apply(transaction: Transaction) -> Listed:
            command(transaction, streams.stream(id), streams.load(transaction.begin(), id).state)
            return {"items": queries.listed(transaction.begin(), streams.stream(id))}

        return backend().transact(apply)

    @resource.route(route, "GET /<id>/announcements", answer=AnnouncementsSchema)
    def list_competition_announcements(id: str) -> Listed:
        """List the announcements: the pinned ones first, then the newest."""
        with backend().connection() as connection:
            return {"items": queries.of_competition(connection, streams, id)}

    @writing("POST /announcements", NewAnnouncementSchema, status=201, limits=[HEAVY_WRITES])
    def make_competition_announcement(caller: str, id: str, body: Body) -> Listed:
        """Announce something. Each player gets a notice."""
        return listed_after(id, partial(announcements.make, director=caller, **body))

    @writing("PATCH /announcements/<int:number>", PinSchema)
    def pin_competition_announcement(caller: str, id: str, number: int, body: Body) -> Listed:
        """Pin an announcement, or take the pin out."""
        return listed_after(id, partial(announcements.pin, director=caller, id=number, **body))

    @writing("DELETE /announcements/<int:number>")
    def remove_competition_announcement(caller: str, id: str, number: int) -> Listed:
        """Remove an announcement."""
        return listed_after(id, partial(announcements.remove, director=caller, id=number))


for resource in (*RESOURCES, CLUB_ROUTES):
    _mount(resource)
