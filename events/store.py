"""Appending to streams and reading them."""

from collections.abc import Iterator, Mapping, Sequence

from psycopg.errors import UniqueViolation

from events.connection import Connection
from events.event import Event, Head, NewEvent

_PAGE = 1000


class Conflict(Exception):
    """Someone else appended first. The transaction is lost: read again and decide again."""

    def __init__(self, head: Head) -> None:
        super().__init__(
            f"{head.stream} was expected at version {head.version}, "
            f"but version {head.version + 1} is taken"
        )


class BrokenChain(Exception):
    def __init__(self, stream: str, version: int) -> None:
        super().__init__(f"event {version} of {stream} is missing or has been altered")


def append(
    connection: Connection, time: int, additions: Mapping[Head, Sequence[NewEvent]]
) -> list[Event]:
    """Add events after the given heads, within the caller's transaction."""
    appended: list[Event] = []
    # One order for every writer, so that two which share streams cannot deadlock.
    for expected in sorted(additions, key=lambda head: head.stream):
        head = expected
        for new in additions[expected]:
            # A stream's time never runs backwards, even if the server's clock does.
            event = Event.after(head, new, max(time, head.time))
            try:
                connection.execute(
                    "INSERT INTO events (stream, version, type, hash, canonical)"
                    " VALUES (%s, %s, %s, %s, %s)",
                    (head.stream, event.version, new.type, event.hash, event.hashed_bytes.decode()),
                )
            except UniqueViolation:
                raise Conflict(expected) from None
            appended.append(event)
            head = event.head
    return appended


def read(connection: Connection, head: Head) -> Iterator[Event]:
    """The events after this head, each checked against its hash and the one before it."""
    while True:
        rows = connection.execute(
            "SELECT hash, canonical FROM events WHERE stream = %s AND version > %s"
            " ORDER BY version LIMIT %s",
            (head.stream, head.version, _PAGE),
        ).fetchall()
        for stored_hash, text in rows:
            event = _checked(head, stored_hash, text)
            yield event
            head = event.head
        if len(rows) < _PAGE:
            return


def latest(connection: Connection, stream: str, before: int | None, limit: int) -> list[Event]:
    """The last events before a version, newest first, for showing rather than replaying."""
    rows = connection.execute(
        "SELECT canonical FROM events WHERE stream = %s AND version < %s"
        " ORDER BY version DESC LIMIT %s",
        (stream, 2**31 if before is None else before, limit),
    )
    return [Event.from_bytes(text.encode()) for (text,) in rows]


def _checked(head: Head, stored_hash: str, text: str) -> Event:
    try:
        event = Event.from_bytes(text.encode())
    except (ValueError, TypeError) as error:
        raise BrokenChain(head.stream, head.version + 1) from error
    if event.hash != stored_hash or not event.follows(head):
        raise BrokenChain(head.stream, head.version + 1)
    return event


def holds(connection: Connection, head: Head) -> bool:
    """Whether this head is part of the stream as it is stored."""
    found = connection.execute(
        "SELECT FROM events WHERE stream = %s AND version = %s AND hash = %s",
        (head.stream, head.version, head.hash),
    )
    return found.rowcount == 1


def versions(connection: Connection, streams: Sequence[str]) -> dict[str, int]:
    rows = connection.execute(
        "SELECT name, (SELECT coalesce(max(version), 0) FROM events WHERE stream = name)"
        " FROM unnest(%s::text[]) AS name",
        (list(streams),),
    )
    return dict(rows.fetchall())


def streams(connection: Connection, after: str, until: str, limit: int | None) -> list[str]:
    """Names in byte order: after the first bound, up to and including the second."""
    rows = connection.execute(
        "SELECT DISTINCT stream FROM events WHERE stream > %s AND stream <= %s"
        " ORDER BY stream LIMIT %s",
        (after, until, limit),
    )
    return [stream for (stream,) in rows]


def lock(connection: Connection, *names: str) -> None:
    """Queue behind others that ask for any of these names, until the transaction ends.

    Appending is safe without it. It spares a busy stream's writers from colliding and retrying.
    """
    for name in sorted(names):
        connection.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", (name,))
