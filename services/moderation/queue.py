"""Reading reports: the moderators' queue, and a player's own."""

from typing import Literal, NotRequired, TypedDict

from wyps._events.connection import Connection, one
from wyps._services.core.paging import Page, PageFilter, page_of, read_cursor
from wyps._services.core.refusals import NotFound
from wyps._services.games.state import Game
from wyps._services.moderation.reports import Kind
from wyps._services.players.queries import name_sql

_REPORT = f"""json_build_object(
    'id', id, 'kind', kind, 'subject', subject, 'page', path, 'quote', quote, 'reason', reason,
    'reporter', {name_sql("reporter")}, 'player', {name_sql("player")}, 'created_at', created,
    'status', CASE WHEN closed IS NULL THEN 'open' ELSE 'closed' END,
    'closed_at', closed, 'closed_by', {name_sql("closed_by")}, 'answer', answer
)"""
# A moderator must not learn who reported them.
_NOT_ABOUT_THE_READER = "player IS DISTINCT FROM %(reader)s"


class Report(TypedDict):
    id: int
    kind: Kind
    subject: str
    page: str | None
    quote: str | None
    reason: str
    reporter: str
    player: str | None
    created_at: int
    status: Literal["open", "closed"]
    closed_at: int | None
    closed_by: str | None
    answer: str | None


class QueueFilter(PageFilter):
    status: Literal["open", "closed", "all"]
    # An id.
    player: NotRequired[str]


def for_moderator(connection: Connection, reader: str, wanted: QueueFilter) -> Page[Report]:
    """Open reports oldest first, and any other list newest first."""
    conditions = [_NOT_ABOUT_THE_READER]
    if wanted["status"] != "all":
        conditions.append("closed IS NULL" if wanted["status"] == "open" else "closed IS NOT NULL")
    if "player" in wanted:
        conditions.append("player = %(player)s")
    return _page(connection, conditions, reader, wanted, oldest_first=wanted["status"] == "open")


def filed_by(connection: Connection, reader: str, wanted: PageFilter) -> Page[Report]:
    return _page(connection, ["reporter = %(reader)s"], reader, wanted, oldest_first=False)


def _page(
    connection: Connection,
    conditions: list[str],
    reader: str,
    wanted: PageFilter,
    *,
    oldest_first: bool,
) -> Page[Report]:
    values: dict[str, object] = {**wanted, "reader": reader}
    if "after" in wanted:
        (values["last"],) = read_cursor(wanted["after"], tuple[int])
        conditions = [*conditions, "id > %(last)s" if oldest_first else "id < %(last)s"]
    rows = connection.execute(
        f"SELECT {_REPORT}, id FROM reports WHERE {' AND '.join(conditions)}"
        f" ORDER BY id {'' if oldest_first else 'DESC'} LIMIT %(limit)s + 1",
        values,
    )
    return page_of(rows.fetchall(), wanted["limit"])


def read(connection: Connection, id: int) -> Report:
    row = connection.execute(f"SELECT {_REPORT} FROM reports WHERE id = %s", (id,)).fetchone()
    if row is None:
        raise NotFound("there is no such report")
    report: Report = row[0]
    return report


def is_game_reported(connection: Connection, reader: str, game: Game) -> bool:
    """It or a message in it, by one of its players. Only then can a moderator read its messages."""
    found = connection.execute(
        "SELECT count(*) FROM reports WHERE kind IN ('game', 'message') AND path = %(path)s"
        f" AND reporter = ANY(%(seats)s) AND {_NOT_ABOUT_THE_READER}",
        {"path": f"/games/{game.id}", "seats": [game.black, game.white], "reader": reader},
    )
    return bool(one(found)[0])
