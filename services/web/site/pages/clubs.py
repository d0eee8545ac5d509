"""Clubs: finding, following and running them."""

from flask import Blueprint, render_template

from wyps._services.clubs import queries
from wyps._services.clubs.queries import ClubView
from wyps._services.clubs.state import CLUBS
from wyps._services.competitions.announcements import queries as announcements
from wyps._services.web.site import snapshots, visitor
from wyps._services.web.site.snapshots import Snapshot

pages = Blueprint("club_pages", __name__)


def snapshot(id: str) -> Snapshot:
    return snapshots.followed("club", id)


def read(id: str) -> ClubView:
    return snapshot(id).read(queries.read, id)


def club_page(template: str, club: ClubView, **more: object) -> str:
    """A template that extends club/frame.html."""
    me, id = visitor.current(), club["id"]
    announced = snapshot(id).read(announcements.listed, CLUBS.stream(id))
    is_officer = bool(me and me.name in club["officers"])
    return render_template(
        template,
        club=club,
        path=f"/clubs/{id}",
        me=me and me.name,
        standing=me and snapshot(id).read(queries.current, id).standing_of(me.id),
        is_officer=is_officer,
        manages=is_officer or visitor.is_moderator(),
        announcements=announced,
        pinned=[note for note in announced if note["pinned"]],
        **more,
    )


@pages.get("/clubs/<id>")
def competitions(id: str) -> str:
    return club_page("club/frame.html", read(id))
