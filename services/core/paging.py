"""Lists that are read a page at a time, by cursor, so that new rows shift no page."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, Generic, NotRequired, TypedDict, TypeVar

import msgspec

from wyps._events.connection import Connection
from wyps._services.core.projection import Document, Projection
from wyps._services.core.refusals import Invalid

Key = TypeVar("Key")
Item = TypeVar("Item")


class PageFilter(TypedDict):
    """Which page is wanted. Each list's own filter adds to it."""

    limit: int
    after: NotRequired[str]


@dataclass(frozen=True)
class Page(Generic[Item]):
    items: list[Item]
    next: str | None


def read_cursor(cursor: str, shape: type[Key]) -> Key:
    try:
        key = urlsafe_b64decode(cursor + "==")
        if b"\\u0000" in key:
            raise ValueError(cursor)
        return msgspec.json.decode(key, type=shape)
    except (ValueError, msgspec.MsgspecError):
        raise Invalid("after: this is not the `next` of an earlier page") from None


def page_of(rows: list[tuple[Any, ...]], limit: int) -> Page[Any]:
    """From up to `limit + 1` rows, each an item followed by its sort key."""
    items = [row[0] for row in rows[:limit]]
    if len(rows) <= limit:
        return Page(items, None)
    key = msgspec.json.encode(rows[limit - 1][1:])
    return Page(items, urlsafe_b64encode(key).decode().rstrip("="))


def newest_first(
    connection: Connection,
    projection: Projection[Any],
    conditions: Mapping[str, str],
    query: Mapping[str, Any],
    *,
    column: str = "document",
    source: str | None = None,
) -> Page[Document]:
    """A page of a projection. Each condition applies if the query has the value that it names.

    `source` is a subquery to read in place of its table.
    """
    where = [f"({condition})" for name, condition in conditions.items() if name in query]
    values = dict(query)
    if "after" in query:
        values["time"], values["stream"] = read_cursor(query["after"], tuple[int, str])
        where.append("(created, stream) < (%(time)s, %(stream)s)")
    rows = connection.execute(
        f"SELECT {projection.served_sql(column)}, created, stream FROM {source or projection.table}"
        f" WHERE {' AND '.join(where) or 'true'}"
        " ORDER BY created DESC, stream DESC LIMIT %(limit)s + 1",
        values,
    )
    page = page_of(rows.fetchall(), query["limit"])
    return Page(projection.in_shape(connection, page.items, itemgetter(column)), page.next)
