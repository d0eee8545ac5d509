"""Reading a competition's announcements."""

from typing import Any, TypedDict

from wyps._events import store
from wyps._events.connection import Connection
from wyps._services.core.streams import StreamKind
from wyps._services.players import queries as players


class Announcement(TypedDict):
    id: int
    by: str
    text: str
    pinned: bool
    created_at: int


def of_competition(
    connection: Connection, streams: StreamKind[Any, Any], id: str
) -> list[Announcement]:
    """As `listed`, but refused if there is no such competition."""
    if not any(store.versions(connection, [streams.stream(id)]).values()):
        raise streams.missing(id)
    return listed(connection, streams.stream(id))


def listed(connection: Connection, stream: str) -> list[Announcement]:
    """The pinned ones first, then the newest."""
    rows = connection.execute(
        "SELECT id, author, text, pinned, created FROM announcements WHERE stream = %s"
        " ORDER BY pinned DESC, id DESC",
        (stream,),
    ).fetchall()
    names = players.names_of(connection, (row[1] for row in rows))
    return [
        Announcement(id=id, by=names[author], text=text, pinned=pinned, created_at=created)
        for id, author, text, pinned, created in rows
    ]
