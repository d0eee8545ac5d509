"""Routes for announcements, in tournaments and leagues alike."""

from collections.abc import Callable
from typing import Any

from marshmallow import Schema, fields

from wyps._events import store
from wyps._services.competitions.announcements import commands as announcements
from wyps._services.competitions.announcements import queries
from wyps._services.competitions.leagues.state import LEAGUES, League
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.core.backend import Transaction
from wyps._services.core.projection import Document
from wyps._services.web.http.context import act_of, backend
from wyps._services.web.http.fields import Flag, Time, about, text
from wyps._services.web.http.routes import STATE_CONFLICT, Routes, View
from wyps._services.web.limits.declared import HEAVY_WRITES

route = Routes("announcements", "What directors tell the players of a tournament or league.")

Body = dict[str, Any]


class NewAnnouncementSchema(Schema):
    text = text(2000, required=True)
    pinned = Flag(load_default=True, metadata=about("Shown at the top of the event's pages."))


class PinSchema(Schema):
    pinned = Flag(required=True)


class AnnouncementSchema(NewAnnouncementSchema):
    id = fields.Integer(required=True)
    by = fields.String(required=True)
    created_at = Time(required=True)


class AnnouncementsSchema(Schema):
    items = fields.List(fields.Nested(AnnouncementSchema), required=True)


def _declare(kind: str) -> None:
    streams = TOURNAMENTS if kind == "tournament" else LEAGUES

    def declared(method: str, path: str = "", **options: Any) -> Callable[[View], View]:
        def declare(view: View) -> View:
            view.__name__ = view.__name__.replace("_", f"_{kind}_", 1)
            address = f"{method} /{kind}s/<id>/announcements{path}"
            return route(address, AnnouncementsSchema, **options)(view)

        return declare

    def direct(
        caller: str, id: str, change: Callable[[Transaction, Tournament | League, str], None]
    ) -> Document:
        def apply(transaction: Transaction) -> Document:
            event = streams.load(transaction.connection, id).state
            act_of(transaction, caller, {}, event.directors)
            change(transaction, event, streams.stream(id))
            return {"items": queries.listed(transaction.connection, streams.stream(id))}

        return backend().transact(apply)

    @declared("GET")
    def list_announcements(id: str) -> Document:
        """List the announcements: the pinned ones first, then the newest."""
        with backend().connection() as connection:
            if not any(store.versions(connection, [streams.stream(id)]).values()):
                raise streams.missing(id)
            return {"items": queries.listed(connection, streams.stream(id))}

    @declared(
        "POST",
        status=201,
        body=NewAnnouncementSchema,
        signed_in=True,
        also=STATE_CONFLICT,
        limits=[HEAVY_WRITES],
    )
    def make_announcement(caller: str, id: str, body: Body) -> Document:
        """Announce something. Each player gets a notice."""

        def make(transaction: Transaction, event: Tournament | League, stream: str) -> None:
            audience = event.active() if isinstance(event, Tournament) else event.members
            announcements.make(transaction, stream, event.terms.name, caller, audience, **body)

        return direct(caller, id, make)

    @declared("PATCH", "/<int:number>", body=PinSchema, signed_in=True, also=STATE_CONFLICT)
    def pin_announcement(caller: str, id: str, number: int, body: Body) -> Document:
        """Pin an announcement, or take the pin out."""
        return direct(
            caller, id, lambda t, _, stream: announcements.pin(t.connection, stream, number, **body)
        )

    @declared("DELETE", "/<int:number>", signed_in=True, also=STATE_CONFLICT)
    def remove_announcement(caller: str, id: str, number: int) -> Document:
        """Remove an announcement."""
        return direct(
            caller, id, lambda t, _, stream: announcements.remove(t.connection, stream, number)
        )


_declare("tournament")
_declare("league")
