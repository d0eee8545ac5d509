"""The kind of connection that the log works on, and the one clock that it trusts."""

from typing import Any

import psycopg

Connection = psycopg.Connection[tuple[Any, ...]]
Statement = tuple[str, tuple[object, ...]]


def now(connection: Connection) -> int:
    """Postgres's time, in milliseconds since 1970."""
    return int(one(connection.execute("SELECT now_ms()"))[0])


def one(cursor: psycopg.Cursor[tuple[Any, ...]]) -> tuple[Any, ...]:
    """The row of a query that always gives exactly one."""
    (row,) = cursor.fetchall()
    return row
