"""Reading clubs, for routes and pages alike."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import TypedDict, TypeVar, cast

from wyps._events.connection import Connection
from wyps._services.clubs.projection import PROJECTION
from wyps._services.clubs.state import CLUBS, Club, Status
from wyps._services.core import texts
from wyps._services.core.paging import Page, newest_first
from wyps._services.core.streams import Replayed
from wyps._services.players import queries as players

_CONDITIONS = {
    "status": "status = %(status)s",
    "member": "members @> ARRAY[%(member)s]",
    "officer": "officers @> ARRAY[%(officer)s]",
    "titles": "name = ANY(%(titles)s)",
}
# SQL for the live pages: a stamp that changes when any club does.
LIST_STAMP = "(SELECT sum(version) FROM clubs)"
# SQL for other packages: the streams of the clubs that have any of the given members.
WITH_MEMBERS_SQL = "SELECT stream FROM clubs WHERE members && %s"


class PersonView(TypedDict):
    name: str
    since: int


class ClubSummary(TypedDict):
    id: str
    name: str
    description: str | None
    status: Status
    created_at: int
    officers: list[str]
    players: int


class ClubView(ClubSummary):
    version: int
    members: list[PersonView]
    pending: list[PersonView]
    invited: list[PersonView]
    removed: list[PersonView]


AnySummary = TypeVar("AnySummary", bound=ClubSummary)


def members_sql(id: str) -> str:
    """Lent to other packages' queries: an array."""
    return f"(SELECT members FROM clubs WHERE clubs.stream = 'club/' || {id})::text[]"


def current(connection: Connection, id: str) -> Club:
    """From the log, to decide on."""
    return CLUBS.load(connection, id).state


def has_member(connection: Connection, id: str, player: str) -> bool:
    found = CLUBS.find(connection, id)
    return found is not None and found.state.has_member(player)


def read(connection: Connection, id: str) -> ClubView:
    return _with_people(connection, cast(ClubView, PROJECTION.read(connection, id)))


def view_of(connection: Connection, club: Replayed[Club]) -> ClubView:
    """Exactly this version, such as the one that a change has just made."""
    return _with_people(connection, cast(ClubView, PROJECTION.document(club)))


def names_of(connection: Connection, ids: Iterable[str | None]) -> dict[str, str]:
    if not (wanted := {id for id in ids if id}):
        return {}
    titles = {id: club.state.terms.name for id, club in CLUBS.find_all(connection, wanted).items()}
    written = texts.read(connection, titles.values())
    return {id: written.get(title, "") for id, title in titles.items()}


def search(
    connection: Connection,
    *,
    limit: int,
    after: str | None = None,
    status: str | None = None,
    contains: str | None = None,
    member: str | None = None,
    officer: str | None = None,
) -> Page[ClubSummary]:
    """Newest first. `member` and `officer` are names."""
    filters = {"after": after, "status": status, "member": member, "officer": officer}
    given = {name: value for name, value in filters.items() if value is not None}
    query = players.with_ids(connection, given, "member", "officer") | {"limit": limit}
    if contains:
        query["titles"] = _titles_with(connection, contains)
    page = newest_first(connection, PROJECTION, _CONDITIONS, query, column="summary")
    return Page(_with_names(connection, cast(list[ClubSummary], page.items)), page.next)


def _titles_with(connection: Connection, wanted: str) -> list[str]:
    """Matched here, since what Postgres takes for a capital letter depends on its locale."""
    hashes = [digest for (digest,) in connection.execute("SELECT name FROM clubs")]
    words = _plain(wanted).split()
    return [
        digest
        for digest, title in texts.read(connection, hashes).items()
        if title != texts.HIDDEN and all(map(_plain(title).__contains__, words))
    ]


def _plain(text: str) -> str:
    parts = unicodedata.normalize("NFKD", text.casefold())
    return "".join(part for part in parts if not unicodedata.combining(part))


def _with_names(connection: Connection, clubs: Sequence[AnySummary]) -> list[AnySummary]:
    names = players.names_of(connection, (officer for c in clubs for officer in c["officers"]))
    written = texts.read(connection, (h for c in clubs for h in (c["name"], c["description"])))

    def named(club: AnySummary) -> AnySummary:
        shown = club.copy()
        shown["name"] = written.get(club["name"], "")
        shown["description"] = written.get(club["description"] or "")
        shown["officers"] = [names[officer] for officer in club["officers"]]
        return shown

    return list(map(named, clubs))


def _with_people(connection: Connection, projected: ClubView) -> ClubView:
    (club,) = _with_names(connection, [projected])
    people = (*club["members"], *club["pending"], *club["invited"], *club["removed"])
    names = players.names_of(connection, (person["name"] for person in people))
    for person in people:
        person["name"] = names[person["name"]]
    return club
