"""What is shown of every competition, and how a list of them is searched."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypedDict, TypeVar, cast

from wyps._events.connection import Connection
from wyps._services.clubs import queries as clubs
from wyps._services.competitions.entry.listing import FINDABLE
from wyps._services.core import texts
from wyps._services.core.paging import Page, newest_first
from wyps._services.core.projection import Projection
from wyps._services.players import queries as players


class Clock(TypedDict):
    initial: int
    increment: int
    cap: int | None


class Heading(TypedDict):
    id: str
    name: str
    director: str
    co_directors: list[str]
    # Of its club. They direct it in place of `director`, who created it.
    officers: list[str]


class Summary(Heading):
    """Times are milliseconds. A projection holds ids and hashes, which `with_names` replaces."""

    status: str
    reason: str | None
    reason_text: str | None
    created_at: int
    players: int
    variant: str
    size: int
    lexicon: str | None
    clock: Clock
    first_move_within: int
    tiebreaks: list[str]
    rated: bool
    vacation: bool
    exchange: bool
    allow_bots: bool
    cycles: int
    all_at_once: bool
    starts_at: int | None
    deadline_rule: str
    over_the_board: bool
    description: str | None
    invitation_only: bool
    unlisted: bool
    min_rating: int | None
    max_rating: int | None
    club: str | None
    club_name: str | None
    open_to_all: bool


AnySummary = TypeVar("AnySummary", bound=Summary)

_CONDITIONS = {
    "status": "status = %(status)s",
    "variant": "variant = %(variant)s",
    "director": "directors @> ARRAY[%(director)s]",
    "club": "club = %(club)s",
    "viewer": FINDABLE,
}


def search(
    connection: Connection,
    projection: Projection[Any],
    conditions: Mapping[str, str],
    *,
    viewer: str | None = None,
    unlisted_too: bool = False,
    once: Callable[[str], str] | None = None,
    **filters: object,
) -> Page[Summary]:
    """Newest first. `player` and `director` are names, and a filter that is None is left out.

    An unlisted one is found only if `viewer`, a player's id, is in it, is invited or directs it,
    or is a member of the `club` that is asked for. From the SQL of all conditions but the status,
    `once` makes one more, by which a row can stand for several.
    """
    given = {name: value for name, value in filters.items() if value is not None}
    query = players.with_ids(connection, given, "player", "director")
    if viewer and "club" in query:
        unlisted_too = unlisted_too or clubs.has_member(connection, query["club"], viewer)
    query = query if unlisted_too else {**query, "viewer": viewer}
    where = {**_CONDITIONS, **conditions}
    if once:
        others = (f"({sql})" for name, sql in where.items() if name in query and name != "status")
        where["once"], query["once"] = once(" AND ".join(others) or "true"), True
    page = newest_first(connection, projection, where, query, column="summary")
    return Page(with_names(connection, cast(list[Summary], page.items)), page.next)


def with_names(connection: Connection, summaries: Sequence[AnySummary]) -> list[AnySummary]:
    """Fill in the title, the description, the directors and the reason for ending."""
    names = players.names_of(
        connection,
        (p for s in summaries for p in (s["director"], *s["co_directors"], *s["officers"])),
    )
    hosts = clubs.names_of(connection, (s["club"] for s in summaries))
    hashes = (h for s in summaries for h in (s["name"], s["description"], s["reason_text"]))
    written = texts.read(connection, hashes)

    def named(summary: AnySummary) -> AnySummary:
        reasons = (summary["reason"], written.get(summary["reason_text"] or ""))
        shown = summary.copy()
        shown["name"] = written.get(summary["name"], "")
        shown["description"] = written.get(summary["description"] or "")
        shown["director"] = names[summary["director"]]
        shown["co_directors"] = [names[player] for player in summary["co_directors"]]
        shown["officers"] = [names[player] for player in summary["officers"]]
        shown["club_name"] = hosts.get(summary["club"] or "")
        shown["reason"] = ": ".join(filter(None, reasons)) or None
        return shown

    return list(map(named, summaries))
