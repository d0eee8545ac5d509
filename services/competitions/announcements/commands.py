"""Making, pinning and removing announcements. Only directors and moderators can."""

from collections.abc import Callable, Sequence

from wyps._events.connection import Connection, one
from wyps._services.clubs.state import Club
from wyps._services.competitions.announcements.queries import listed
from wyps._services.competitions.competition import Competition, require_director_or_moderator
from wyps._services.core.backend import Transaction
from wyps._services.core.refusals import NotFound, StateConflict
from wyps._services.notices.commands import notify

MOST = 200


def make(
    transaction: Transaction,
    stream: str,
    competition: Competition | Club,
    director: str,
    text: str,
    pinned: bool,
) -> None:
    """Repeating the latest announcement adds nothing, so a second click is harmless."""
    require_director_or_moderator(transaction.begin(), competition, director)
    connection = transaction.begin()
    so_far = listed(connection, stream)
    if so_far and max(so_far, key=lambda announcement: announcement["id"])["text"] == text:
        return
    if len(so_far) >= MOST:
        raise StateConflict(f"there can be {MOST} announcements here: remove one first")
    (id,) = one(
        connection.execute(
            "INSERT INTO announcements (stream, author, text, pinned) VALUES (%s, %s, %s, %s)"
            " RETURNING id",
            (stream, director, text, pinned),
        )
    )
    title = competition.terms.name
    for player in competition.active():
        if player != director:
            notify(transaction, player, "announcement", stream, id, other=director, title=title)


def pin(
    transaction: Transaction,
    stream: str,
    competition: Competition | Club,
    director: str,
    id: int,
    pinned: bool,
) -> None:
    require_director_or_moderator(transaction.begin(), competition, director)
    changed = transaction.begin().execute(
        "UPDATE announcements SET pinned = %s WHERE stream = %s AND id = %s", (pinned, stream, id)
    )
    if not changed.rowcount:
        raise NotFound("there is no such announcement")


def remove(
    transaction: Transaction, stream: str, competition: Competition | Club, director: str, id: int
) -> None:
    require_director_or_moderator(transaction.begin(), competition, director)
    transaction.begin().execute(
        "DELETE FROM announcements WHERE stream = %s AND id = %s", (stream, id)
    )


def set_hidden(connection: Connection, id: int, *, hidden: bool) -> bool:
    """False if it was so already."""
    query = "UPDATE announcements SET hidden = %s WHERE id = %s AND hidden <> %s"
    return bool(connection.execute(query, (hidden, id, hidden)).rowcount)


def redact(connection: Connection, streams: Sequence[str], edit: Callable[[str], str]) -> None:
    """Pass the text of every announcement in these competitions through `edit`."""
    rows = connection.execute(
        "SELECT id, text FROM announcements WHERE stream = ANY(%s)", (list(streams),)
    )
    for id, text in rows.fetchall():
        if (edited := edit(text)) != text:
            connection.execute("UPDATE announcements SET text = %s WHERE id = %s", (edited, id))
