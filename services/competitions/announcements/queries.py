"""Reading a competition's announcements."""

from typing import Any, TypedDict

from wyps._events import store
from wyps._events.connection import Connection, one
from wyps._services.core import texts
from wyps._services.core.refusals import NotFound
from wyps._services.core.streams import StreamKind
from wyps._services.players import queries as players
from wyps._services.players import sanctions

_BY_AN_ABUSER = sanctions.hides_sql("announcements.author", "announcements.created")


class Announcement(TypedDict):
    id: int
    by: str
    text: str
    pinned: bool
    hidden: bool
    created_at: int


def of_competition(
    connection: Connection, streams: StreamKind[Any, Any], id: str
) -> list[Announcement]:
    """As `listed`, but refused if there is no such competition."""
    if not any(store.versions(connection, [streams.stream(id)]).values()):
        raise streams.missing(id)
    return listed(connection, streams.stream(id))


def stored(connection: Connection, id: int) -> tuple[str, str, str]:
    """Its competition's stream, its author's id and its text."""
    query = "SELECT stream, author, text FROM announcements WHERE id = %s"
    if (row := connection.execute(query, (id,)).fetchone()) is None:
        raise NotFound("there is no such announcement")
    return row[0], row[1], row[2]


def is_hidden(connection: Connection, id: int) -> bool:
    query = f"SELECT hidden OR {_BY_AN_ABUSER} FROM announcements WHERE id = %s"
    return bool(one(connection.execute(query, (id,)))[0])


def listed(connection: Connection, stream: str, *, hidden_too: bool = False) -> list[Announcement]:
    """The pinned ones first, then the newest."""
    rows = connection.execute(
        f"SELECT id, author, text, pinned, hidden OR {_BY_AN_ABUSER}, created FROM announcements"
        " WHERE stream = %s ORDER BY pinned DESC, id DESC",
        (stream,),
    ).fetchall()
    names = players.names_of(connection, (row[1] for row in rows))
    return [
        Announcement(
            id=id,
            by=names[author],
            text=texts.HIDDEN if hidden and not hidden_too else text,
            pinned=pinned and not hidden,
            hidden=hidden,
            created_at=created,
        )
        for id, author, text, pinned, hidden, created in rows
    ]
