"""A projection: one row for each stream of a kind, made from its replayed state."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic

import msgspec
from psycopg import sql
from psycopg.types.json import Json

from wyps._events.connection import Connection
from wyps._services.core.streams import Replayed, State, StreamKind

Document = dict[str, Any]


@dataclass(frozen=True)
class Projection(Generic[State]):
    """Its table has `stream`, `version` and `document`, and `columns` to search by."""

    kind: StreamKind[State, Any]
    table: str
    describe: Callable[[State], Document]
    columns: Callable[[State], Mapping[str, object]]

    def document(self, replayed: Replayed[State]) -> Document:
        """What the API shows, with players still named by id."""
        return {"version": replayed.head.version, **self.describe(replayed.state)}

    def read(self, connection: Connection, id: str) -> Document:
        """From the row, or from the log while the row is behind: players see their own moves."""
        row = connection.execute(
            sql.SQL(
                "SELECT document FROM {} WHERE stream = %(stream)s"
                " AND version = (SELECT max(version) FROM events WHERE stream = %(stream)s)"
            ).format(sql.Identifier(self.table)),
            {"stream": self.kind.stream(id)},
        ).fetchone()
        return dict(row[0]) if row else self.document(self.kind.load(connection, id))

    def row(self, replayed: Replayed[State]) -> Document:
        return {
            "stream": replayed.head.stream,
            "version": replayed.head.version,
            "document": self.document(replayed),
            **self.columns(replayed.state),
        }

    def write(self, connection: Connection, rows: Sequence[Document]) -> None:
        """A row that is right already is left alone, which spares its indexes."""
        if rows:
            connection.execute(
                _upsert(self.table, tuple(rows[0])), (Json(rows, msgspec.json.encode),)
            )

    def stored(self, connection: Connection, after: str, until: str) -> dict[str, Document]:
        rows = connection.execute(
            sql.SQL(
                "SELECT stream, to_json(projected)::text FROM {} AS projected"
                " WHERE stream > %s AND stream <= %s"
            ).format(sql.Identifier(self.table)),
            (after, until),
        )
        return {stream: msgspec.json.decode(text) for stream, text in rows.fetchall()}

    def remove_orphans(self, connection: Connection, after: str, until: str) -> None:
        connection.execute(
            sql.SQL(
                "DELETE FROM {} AS projected WHERE stream > %s AND stream <= %s AND NOT ("
                " starts_with(stream, %s)"
                " AND EXISTS (SELECT FROM events WHERE events.stream = projected.stream))"
            ).format(sql.Identifier(self.table)),
            (after, until, self.kind.stream("")),
        )


@cache
def _upsert(table: str, columns: tuple[str, ...]) -> str:
    names = [sql.Identifier(name) for name in columns]
    statement = sql.SQL(
        "INSERT INTO {table} AS kept ({names})"
        " SELECT {names} FROM json_populate_recordset(NULL::{table}, %s)"
        # `*<>` compares bytes, since json has no equality.
        " ON CONFLICT (stream) DO UPDATE SET {changes} WHERE kept *<> excluded"
    )
    return statement.format(
        table=sql.Identifier(table),
        names=sql.SQL(", ").join(names),
        changes=sql.SQL(", ").join(sql.SQL("{0} = excluded.{0}").format(name) for name in names),
    ).as_string()
