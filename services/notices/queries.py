"""Reading an inbox."""

from wyps._events.connection import Connection
from wyps._services.core.paging import Page, PageFilter, page_of, read_cursor
from wyps._services.notices import wording
from wyps._services.notices.wording import Notice


class InboxFilter(PageFilter):
    unread: bool


def inbox(connection: Connection, player: str, filter: InboxFilter) -> Page[Notice]:
    """Newest first."""
    (before,) = read_cursor(filter["after"], tuple[int]) if "after" in filter else (2**62,)
    rows = connection.execute(
        f"SELECT {wording.COLUMNS} FROM notices WHERE player = %s AND id < %s"
        " AND NOT (%s AND is_read) ORDER BY id DESC LIMIT %s + 1",
        (player, before, filter["unread"], filter["limit"]),
    )
    notices = wording.worded(connection, rows.fetchall())
    return page_of([(notice, notice["id"]) for notice in notices], filter["limit"])
