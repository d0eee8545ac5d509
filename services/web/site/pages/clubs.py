"""Clubs: finding, following and running them."""

from flask import Blueprint, render_template

from wyps._services.clubs import queries
from wyps._services.clubs.queries import ClubView, PersonView
from wyps._services.clubs.state import CLUBS
from wyps._services.competitions import consent
from wyps._services.competitions.announcements import queries as announcements
from wyps._services.competitions.hosting import queries as hosting
from wyps._services.competitions.series import queries as series
from wyps._services.core.refusals import NotAllowed
from wyps._services.web.http.context import backend
from wyps._services.web.http.fields import PageQuery
from wyps._services.web.schemas.clubs import ClubsQuery
from wyps._services.web.schemas.competitions import LogQuery
from wyps._services.web.schemas.ratings import LeaderboardQuery
from wyps._services.web.site import snapshots, visitor
from wyps._services.web.site.address import asked, asked_id, asked_page
from wyps._services.web.site.long_tables import LongTable
from wyps._services.web.site.pages.competitions import LISTED_ON_A_PAGE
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


def is_member(id: str) -> bool:
    me = visitor.current()
    return me is not None and snapshot(id).read(queries.current, id).has_member(me.id)


@pages.get("/clubs")
def clubs() -> str:
    part = asked("name")
    filters = asked_page(ClubsQuery, contains=part, member=asked("member"), limit=LISTED_ON_A_PAGE)
    snapshots.follow("clubs")
    with backend().connection() as connection:
        # A closed one is found by its name or its members.
        status = None if part or "member" in filters else "open"
        page = queries.search(connection, status=status, **filters)
    return render_template("club/list.html", page=page, part=part)


@pages.get("/clubs/new")
def new_club() -> str:
    founder = visitor.required()
    with backend().connection() as connection:
        consent.require_may_organise(connection, backend().settings, founder.id)
    return render_template("club/new.html")


@pages.get("/clubs/<id>")
def competitions(id: str) -> str:
    club, for_member, after = read(id), is_member(id), asked_page(PageQuery).get("after")
    with backend().connection() as connection:
        past = hosting.past(connection, id, for_member, LISTED_ON_A_PAGE, after)
    current = snapshot(id).read(hosting.current, id, for_member)
    return club_page(
        "club/competitions.html",
        club,
        current=current,
        past=past,
        series=snapshot(id).read(series.of_club, id, for_member),
    )


@pages.get("/clubs/<id>/members")
def members(id: str) -> str:
    club = read(id)

    def table() -> LongTable[PersonView]:
        rows = sorted(
            club["members"], key=lambda m: (m["name"] not in club["officers"], m["name"].casefold())
        )
        return LongTable(rows, lambda member: (member["name"],))

    page = snapshot(id).once("members", table).page(visitor.name())
    return club_page("club/members.html", club, page=page)


@pages.get("/clubs/<id>/leaderboard")
def leaderboard(id: str) -> str:
    club, variant = read(id), asked_id("variant") or "standard"
    wanted = asked_page(LeaderboardQuery, provisional=not asked("established"))
    snapshots.follow("club-ratings", id)
    with backend().connection() as connection:
        page = hosting.leaderboard(connection, id, variant, wanted)
    return club_page("club/leaderboard.html", club, page=page, variant=variant)


@pages.get("/clubs/<id>/log")
def log(id: str) -> str:
    club, wanted = read(id), asked_page(LogQuery, order="newest", version=asked("version"))
    with backend().connection() as connection:
        page = hosting.officers_log(connection, id, wanted)
    return club_page("club/log.html", club, page=page)


@pages.get("/clubs/<id>/manage")
def manage(id: str) -> str:
    club, me = read(id), visitor.required()
    if me.name not in club["officers"] and not me.moderator:
        raise NotAllowed("only an officer of this club can open that page")
    return club_page("club/manage.html", club)
