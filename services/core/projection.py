"""A projection: one row for each stream of a kind, made from its replayed state."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from operator import itemgetter
from typing import Any, Generic

import msgspec
from psycopg import sql
from psycopg.types.json import Json

from wyps._events import store
from wyps._events.connection import Connection
from wyps._services.core.streams import Replayed, State, StreamKind

Document = dict[str, Any]


@dataclass(frozen=True)
class SideTable(Generic[State]):
    """Derived rows that commit with their events. The rebuild and the audit cover them too."""

    name: str
    # What a stream's state calls for, and what each stream in a range has.
    due: Callable[[State], frozenset[str]]
    stored: Callable[[Connection, str, str], dict[str, frozenset[str]]]
    # Makes one stream's rows right, while it may be changing.
    mend: Callable[[Connection, str], None]


@dataclass(frozen=True)
class Projection(Generic[State]):
    """Its table has `stream`, `version`, `shape` and `document`, and `columns` to search by.

    Raise `shape` whenever the same events would give another row.
    """

    kind: StreamKind[State, Any]
    table: str
    describe: Callable[[State], Document]
    columns: Callable[[State], Mapping[str, object]]
    shape: int = 1
    side_tables: Sequence[SideTable[State]] = ()

    def document(self, replayed: Replayed[State]) -> Document:
        """What the API shows, with players still named by id."""
        return {"version": replayed.head.version, **self.describe(replayed.state)}

    def read(self, connection: Connection, id: str) -> Document:
        """From the row, or from the log while the row is behind: players see their own moves."""
        row = connection.execute(
            f"SELECT document FROM {self.table} WHERE stream = %(stream)s AND shape = {self.shape}"
            f" AND version = {store.version_sql('%(stream)s')}",
            {"stream": self.kind.stream(id)},
        ).fetchone()
        return dict(row[0]) if row else self.document(self.kind.load(connection, id))

    def served_sql(self, selected: str = "document") -> str:
        """How a query selects a JSON object. Pass the values that it gives through `in_shape`."""
        return f"CASE WHEN shape = {self.shape} THEN {selected} ELSE to_json(stream) END"

    def in_shape(
        self,
        connection: Connection,
        served: Sequence[Any],
        select: Callable[[Document], Any] = itemgetter("document"),
    ) -> list[Any]:
        """For a row in another shape `served_sql` gave its stream, which is replayed here.

        `select` takes from the replayed row what the query would have.
        """
        ids = {value: self.kind.id_of(value) for value in served if isinstance(value, str)}
        found = self.kind.find_all(connection, ids.values()) if ids else {}
        return [
            select(as_stored(self.row(found[ids[value]]))) if isinstance(value, str) else value
            for value in served
        ]

    def has_other_shapes(self, connection: Connection) -> bool:
        query = f"SELECT FROM {self.table} WHERE shape <> {self.shape} LIMIT 1"
        return bool(connection.execute(query).rowcount)

    def row(self, replayed: Replayed[State]) -> Document:
        return {
            "stream": replayed.head.stream,
            "version": replayed.head.version,
            "shape": self.shape,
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
                " starts_with(stream, %s) AND {} > 0)"
            ).format(sql.Identifier(self.table), sql.SQL(store.version_sql("projected.stream"))),
            (after, until, self.kind.stream("")),
        )


def as_stored(row: Document) -> Document:
    """As it comes back from its table: lists for tuples, and so on."""
    return msgspec.json.decode(msgspec.json.encode(row), type=Document)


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
