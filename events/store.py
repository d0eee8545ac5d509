"""Appending to streams and reading them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import groupby
from operator import itemgetter
from typing import Any

import msgspec
from psycopg.errors import UniqueViolation

from wyps._events.connection import Connection, Statement
from wyps._events.event import Event, Head, NewEvent

_PAGE = 1000
_RANGE_PAGE = 5000
_AFTER_EVERY_STREAM = "\U0010ffff"
_AFTER_EVERY_VERSION = 2**31 - 1
_ONWARD = (
    "SELECT stream, version, type, hash, CASE WHEN version > {version} THEN canonical END"
    f" FROM events WHERE stream = {{stream}} AND version >= {{version}} ORDER BY 2 LIMIT {_PAGE}"
)
_FROM_A_HEAD = _ONWARD.format(stream="%(stream)s", version="%(version)s")
_FROM_EACH_HEAD = (
    "SELECT page.* FROM json_to_recordset(%s::json) AS head (stream text, version integer),"
    f" LATERAL ({_ONWARD.format(stream='head.stream', version='head.version')}) AS page"
)
# Lent to other queries: every event, without its content.
HEADS_SQL = "(SELECT stream, version, hash FROM events)"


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
    for head in sorted(additions, key=lambda head: head.stream):
        for event in following(head, additions[head], time):
            insert(connection, event)
            appended.append(event)
    return appended


def following(head: Head, additions: Sequence[NewEvent], time: int) -> list[Event]:
    events = []
    for new in additions:
        # A stream's time never runs backwards, even if the server's clock does.
        events.append(Event.after(head, new, max(time, head.time)))
        head = events[-1].head
    return events


def insert(connection: Connection, event: Event, along_with: Statement = ("SELECT", ())) -> None:
    """Both in one statement, which is all or nothing even outside a transaction."""
    other, its_values = along_with
    row = (event.stream, event.version, event.type, event.hash, event.hashed_bytes.decode())
    try:
        connection.execute(
            "WITH added AS (INSERT INTO events (stream, version, type, hash, canonical)"
            f" VALUES (%s, %s, %s, %s, %s) RETURNING stream, version, hash), other AS ({other})"
            " INSERT INTO unsigned_heads SELECT * FROM added"
            " ON CONFLICT (stream, version) DO NOTHING",
            row + its_values,
        )
    except UniqueViolation:
        raise Conflict(Head(event.stream, event.version - 1)) from None


def insert_nothing(connection: Connection) -> None:
    """Needs the same rights and locks as `insert`."""
    connection.execute(
        "WITH added AS (INSERT INTO events SELECT * FROM events WHERE false"
        " RETURNING stream, version, hash) INSERT INTO unsigned_heads SELECT * FROM added"
    )


def read_on(connection: Connection, heads: Sequence[Head]) -> dict[str, Iterator[Event]]:
    """As `read`, for each of these heads that is part of its stream as it is stored."""
    if len(heads) == 1:
        stream, version = heads[0].stream, heads[0].version
        rows = connection.execute(_FROM_A_HEAD, {"stream": stream, "version": version})
    else:
        rows = connection.execute(_FROM_EACH_HEAD, (msgspec.json.encode(heads).decode(),))
    pages: dict[str, list[tuple[Any, ...]]] = {head.stream: [] for head in heads}
    for row in rows.fetchall():
        pages[row[0]].append(row)
    found = {}
    for head in heads:
        page = pages[head.stream]
        if not head.version or (page and (page[0][1], page[0][3]) == (head.version, head.hash)):
            later = page[1:] if head.version else page
            is_whole = len(page) < _PAGE
            found[head.stream] = _chained(head, later) if is_whole else read(connection, head)
    return found


def read(connection: Connection, head: Head) -> Iterator[Event]:
    """The events after this head, each checked against its hash and the one before it."""
    return _chained(head, _rows(connection, head))


def read_from(connection: Connection, stream: str, version: int) -> Iterator[Event]:
    """As `read`, from this version on."""
    before = connection.execute(
        "SELECT hash FROM events WHERE stream = %s AND version = %s", (stream, version - 1)
    ).fetchone()
    return read(connection, Head(stream, version - 1, before[0] if before else None))


def texts_in(
    connection: Connection, spans: Mapping[str, tuple[int, int]], most: int, most_bytes: int
) -> list[str]:
    """The hashed texts between two versions of each stream, for a reader who checks them."""
    firsts, lasts = ([span[end] for span in spans.values()] for end in (0, 1))
    rows = connection.execute(
        """
        SELECT canonical FROM (
            SELECT canonical, sum(octet_length(canonical)) OVER (ROWS UNBOUNDED PRECEDING) AS bytes
            FROM unnest(%(streams)s::text[], %(firsts)s::integer[], %(lasts)s::integer[])
                AS span (stream, first, last),
            LATERAL (
                SELECT canonical FROM events WHERE stream = span.stream
                AND version BETWEEN first AND last ORDER BY version LIMIT %(most)s
            ) AS page LIMIT %(most)s
        ) AS counted WHERE bytes - octet_length(canonical) < %(bytes)s ORDER BY bytes
        """,
        {"streams": [*spans], "firsts": firsts, "lasts": lasts, "most": most, "bytes": most_bytes},
    )
    return [text for (text,) in rows.fetchall()]


def _rows(connection: Connection, head: Head) -> Iterator[tuple[Any, ...]]:
    version = head.version
    while True:
        rows = connection.execute(
            "SELECT stream, version, type, hash, canonical FROM events"
            " WHERE stream = %s AND version > %s ORDER BY version LIMIT %s",
            (head.stream, version, _PAGE),
        ).fetchall()
        yield from rows
        if len(rows) < _PAGE:
            return
        version = rows[-1][1]


def read_range(
    connection: Connection, after: str, until: str
) -> Iterator[tuple[str, Iterator[Event]]]:
    """Each stream in one of the `ranges`, with its events, checked as `read` checks them."""
    for stream, rows in groupby(_rows_in_range(connection, after, until), itemgetter(0)):
        yield stream, _chained(Head(stream), rows)


def _rows_in_range(connection: Connection, after: str, until: str) -> Iterator[tuple[Any, ...]]:
    last: tuple[Any, ...] = (after, _AFTER_EVERY_VERSION)
    while True:
        rows = connection.execute(
            "SELECT stream, version, type, hash, canonical FROM events"
            " WHERE (stream, version) > (%s, %s) AND stream >= %s AND stream <= %s"
            " ORDER BY stream, version LIMIT %s",
            (*last, last[0], until, _RANGE_PAGE),
        ).fetchall()
        yield from rows
        if len(rows) < _RANGE_PAGE:
            return
        last = rows[-1][:2]


def _chained(head: Head, rows: Iterable[tuple[Any, ...]]) -> Iterator[Event]:
    due, previous = head.version, head.hash
    for stream, version, type, stored_hash, text in rows:
        due += 1
        try:
            event = Event.from_bytes(text.encode())
        except (ValueError, RecursionError) as error:
            raise BrokenChain(stream, due) from error
        columns = (event.stream, event.version, event.type, event.hash)
        if version != due or columns != (stream, version, type, stored_hash):
            raise BrokenChain(stream, due)
        if event.previous != previous:
            # This one agrees with its own hash, so it is the one before that was replaced.
            raise BrokenChain(stream, max(1, due - 1))
        yield event
        previous = stored_hash


def latest(connection: Connection, stream: str, before: int | None, limit: int) -> list[Event]:
    """The last events before a version, newest first, for showing rather than replaying."""
    rows = connection.execute(
        "SELECT canonical FROM events WHERE stream = %s AND version < %s"
        " ORDER BY version DESC LIMIT %s",
        (stream, 2**31 if before is None else before, limit),
    )
    return [Event.from_bytes(text.encode()) for (text,) in rows]


def version_sql(stream: str) -> str:
    """Lent to other queries: the version of the stream that this SQL expression names, or 0."""
    return f"(SELECT coalesce(max(version), 0) FROM events WHERE events.stream = {stream})"


def last_hash_sql(stream: str) -> str:
    """Lent likewise: the hash of its last event, or null."""
    return f"(SELECT hash FROM events WHERE events.stream = {stream} ORDER BY version DESC LIMIT 1)"


def versions(connection: Connection, streams: Sequence[str]) -> dict[str, int]:
    rows = connection.execute(
        f"SELECT name, {version_sql('name')} FROM unnest(%s::text[]) AS name",
        (list(streams),),
    )
    return dict(rows.fetchall())


def ranges(connection: Connection, size: int) -> Iterator[tuple[str, str]]:
    """Bounds that part all possible names, in byte order, into ranges of so many streams.

    A range begins after its first bound and includes its second.
    """
    after = ""
    while row := connection.execute(
        "SELECT stream FROM events WHERE stream > %s AND version = 1"
        " ORDER BY stream OFFSET %s LIMIT 1",
        (after, size - 1),
    ).fetchone():
        yield after, row[0]
        (after,) = row
    yield after, _AFTER_EVERY_STREAM


def streams(connection: Connection, after: str, until: str) -> list[str]:
    rows = connection.execute(
        "SELECT DISTINCT stream FROM events WHERE stream > %s AND stream <= %s ORDER BY stream",
        (after, until),
    )
    return [stream for (stream,) in rows.fetchall()]


def lock(connection: Connection, *names: str) -> None:
    """Queue behind others that ask for any of these names, until the transaction ends.

    Appending is safe without it. It spares a busy stream's writers from colliding and retrying.
    """
    connection.execute(
        "SELECT pg_advisory_xact_lock(hashtextextended(name, 0)) FROM unnest(%s::text[]) AS name",
        (sorted(names),),
    )


@contextmanager
def snapshot(connection: Connection) -> Iterator[None]:
    """All that is read within it is as of one moment."""
    with connection.transaction():
        connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        yield
