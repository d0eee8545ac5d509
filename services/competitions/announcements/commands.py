"""Making, pinning and removing announcements."""

from collections.abc import Iterable

from wyps._events.connection import Connection, one
from wyps._services.competitions.announcements.queries import listed
from wyps._services.core.backend import Transaction
from wyps._services.core.refusals import NotFound, StateConflict
from wyps._services.notices.commands import notify

MOST = 200


def make(
    transaction: Transaction,
    stream: str,
    title: str,
    author: str,
    audience: Iterable[str],
    text: str,
    pinned: bool,
) -> None:
    """`title` is the hash of the event's name. Saying the last thing again adds nothing."""
    connection = transaction.connection
    so_far = listed(connection, stream)
    if so_far and max(so_far, key=lambda announcement: announcement["id"])["text"] == text:
        return
    if len(so_far) >= MOST:
        raise StateConflict(f"an event can have {MOST} announcements: remove one first")
    (id,) = one(
        connection.execute(
            "INSERT INTO announcements (stream, author, text, pinned) VALUES (%s, %s, %s, %s)"
            " RETURNING id",
            (stream, author, text, pinned),
        )
    )
    for player in audience:
        if player != author:
            notify(transaction, player, "announcement", stream, id, other=author, title=title)


def pin(connection: Connection, stream: str, id: int, pinned: bool) -> None:
    changed = connection.execute(
        "UPDATE announcements SET pinned = %s WHERE stream = %s AND id = %s", (pinned, stream, id)
    )
    if not changed.rowcount:
        raise NotFound("there is no such announcement")


def remove(connection: Connection, stream: str, id: int) -> None:
    connection.execute("DELETE FROM announcements WHERE stream = %s AND id = %s", (stream, id))
