"""Lists that are read a page at a time, by cursor, so that new rows shift no page."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec

from wyps._events.connection import Connection
from wyps._services.core.projection import Document
from wyps._services.core.refusals import Invalid

Key = TypeVar("Key")


@dataclass(frozen=True)
class Page:
    items: list[Document]
    next: str | None


def read_cursor(cursor: str, shape: type[Key]) -> Key:
    try:
        key = urlsafe_b64decode(cursor + "==")
        if b"\\u0000" in key:
            raise ValueError(cursor)
        return msgspec.json.decode(key, type=shape)
    except (ValueError, msgspec.MsgspecError):
        raise Invalid("after: this is not the `next` of an earlier page") from None


def page_of(rows: list[tuple[Any, ...]], limit: int) -> Page:
    """From up to `limit + 1` rows, each a document followed by its sort key."""
    documents = [row[0] for row in rows[:limit]]
    if len(rows) <= limit:
        return Page(documents, None)
    key = msgspec.json.encode(rows[limit - 1][1:])
    return Page(documents, urlsafe_b64encode(key).decode().rstrip("="))


def newest_first(
    connection: Connection,
    table: str,
    conditions: Mapping[str, str],
    query: Mapping[str, Any],
    shown: str = "document",
) -> Page:
    """A page of a projection. Each condition applies if the query has the value that it names."""
    where = [f"({condition})" for name, condition in conditions.items() if name in query]
    values = dict(query)
    if "after" in query:
        values["time"], values["stream"] = read_cursor(query["after"], tuple[int, str])
        where.append("(created, stream) < (%(time)s, %(stream)s)")
    rows = connection.execute(
        f"SELECT {shown}, created, stream FROM {table} WHERE {' AND '.join(where) or 'true'}"
        " ORDER BY created DESC, stream DESC LIMIT %(limit)s + 1",
        values,
    )
    return page_of(rows.fetchall(), query["limit"])
