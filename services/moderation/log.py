"""What the moderators have done, for each other to see. A competition logs overruling itself."""

from collections.abc import Callable
from typing import Literal, TypedDict

from wyps._events.connection import Connection
from wyps._services.core.paging import Page, PageFilter, page_of, read_cursor
from wyps._services.players.queries import name_sql

Action = Literal[
    "suspended",
    "reinstated",
    "imposed a sanction for cheating on",
    "imposed a sanction for abuse on",
    "lifted a sanction on",
    "freed a name from the roster of",
    "hid the name of",
    "restored the name of",
    "hid a text by",
    "restored a text by",
]


class Line(TypedDict):
    by: str
    action: Action
    player: str | None
    page: str | None
    reason: str | None
    created_at: int


def note(
    connection: Connection,
    moderator: str,
    action: Action,
    player: str | None,
    reason: str | None,
    path: str | None = None,
) -> None:
    connection.execute(
        "INSERT INTO moderator_log (moderator, action, player, path, reason)"
        " VALUES (%s, %s, %s, %s, %s)",
        (moderator, action, player, path, reason),
    )


def read(connection: Connection, wanted: PageFilter, player: str | None = None) -> Page[Line]:
    """Newest first: all, or what concerns one player."""
    (before,) = read_cursor(wanted["after"], tuple[int]) if "after" in wanted else (2**62,)
    rows = connection.execute(
        f"""
        SELECT json_build_object(
            'by', {name_sql("moderator")}, 'action', action, 'player', {name_sql("player")},
            'page', path, 'reason', reason, 'created_at', created
        ), id FROM moderator_log
        WHERE id < %(before)s AND (%(player)s::text IS NULL OR player = %(player)s)
        ORDER BY id DESC LIMIT %(limit)s + 1
        """,
        {"before": before, "player": player, "limit": wanted["limit"]},
    )
    return page_of(rows.fetchall(), wanted["limit"])


def redact(connection: Connection, edit: Callable[[str], str], pages: list[str] | None) -> None:
    """Pass the notes through `edit`: those about these pages, or all."""
    rows = connection.execute(
        "SELECT id, reason FROM moderator_log"
        " WHERE reason IS NOT NULL AND (%(pages)s::text[] IS NULL OR path = ANY(%(pages)s))",
        {"pages": pages},
    )
    for id, reason in rows.fetchall():
        if (edited := edit(reason)) != reason:
            connection.execute("UPDATE moderator_log SET reason = %s WHERE id = %s", (edited, id))
