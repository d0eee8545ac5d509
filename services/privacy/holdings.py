"""Finding all that is held about a player."""

import re

from psycopg import sql

from wyps._events import search, store
from wyps._events.connection import Connection, one
from wyps._events.event import Head
from wyps._services.core import texts
from wyps._services.core.projection import Document
from wyps._services.games import queries as games

_TEXT_FIELDS = ("name", "description", "reason")
_SECRET = re.compile("hash|secret")
# Rows about a player that are somebody else's, or the moderators'. Erasure deletes them too.
_CONFIDENTIAL = {
    ("blocks", "blocked"),
    ("moderator_log", "player"),
    ("move_measures", "player"),
    ("reports", "player"),
}


def columns_naming_players(connection: Connection) -> list[tuple[str, str]]:
    """Each table and column. From the catalogue, so that no table can be forgotten."""
    return connection.execute(
        "SELECT relname, attname FROM pg_constraint JOIN pg_class ON pg_class.oid = conrelid"
        " JOIN pg_attribute ON attrelid = conrelid AND attnum = conkey[1]"
        " WHERE contype = 'f' AND confrelid = 'players'::regclass ORDER BY 1, 2"
    ).fetchall()


def delete_rows_of(connection: Connection, player: str) -> None:
    for table, column in columns_naming_players(connection):
        statement = sql.SQL("DELETE FROM {} WHERE {} = %s")
        connection.execute(statement.format(*map(sql.Identifier, (table, column))), (player,))


def texts_in(connection: Connection, streams: list[str], author: str | None = None) -> set[str]:
    """The hashes of the titles and reasons in these streams: all, or one author's."""
    found = set()
    for stream in streams:
        for event in store.read(connection, Head(stream)):
            fields = set(search.fields_in(event.body))
            if author is None or ("by", author) in fields:
                found |= {value for name, value in fields if name in _TEXT_FIELDS}
    return found


def everything(connection: Connection, player: str) -> Document:
    """But for secrets, and for the games themselves, which are in the player's history."""
    # From the log, which also knows who was turned away or has left.
    tournaments, leagues, series, clubs = (
        search.streams_mentioning(connection, k, player)
        for k in ("tournament", "league", "series", "club")
    )
    hashes = texts_in(connection, [*tournaments, *leagues, *series, *clubs], player)
    written = texts.read(connection, hashes, hidden_too=True)
    own = [
        f"vacation/{player}",
        *store.streams(connection, f"rating/{player}/", f"rating/{player}0"),
    ]
    found: Document = {
        "account": _rows(connection, "players", "id", player)[0],
        "games": games.ids_of_player(connection, player),
        "tournaments": [stream.partition("/")[2] for stream in tournaments],
        "leagues": [stream.partition("/")[2] for stream in leagues],
        "series": [stream.partition("/")[2] for stream in series],
        "clubs": [stream.partition("/")[2] for stream in clubs],
        "texts": sorted(written.values()),
        "events": [e.to_json() for stream in own for e in store.read(connection, Head(stream))],
    }
    for table, column in columns_naming_players(connection):
        if (table, column) in _CONFIDENTIAL:
            continue
        found[table] = [*found.get(table, []), *_rows(connection, table, column, player)]
    return found


def _rows(connection: Connection, table: str, column: str, player: str) -> list[Document]:
    found = connection.execute(
        sql.SQL("SELECT coalesce(json_agg(own), '[]') FROM {} AS own WHERE {} = %s").format(
            sql.Identifier(table), sql.Identifier(column)
        ),
        (player,),
    )
    binary = connection.execute(
        "SELECT attname FROM pg_attribute WHERE attrelid = %s::regclass"
        " AND atttypid = 'bytea'::regtype",
        (table,),
    ).fetchall()
    return [
        {k: value for k, value in row.items() if (k,) not in binary and not _SECRET.search(k)}
        for row in one(found)[0]
    ]
