"""The appends that no checkpoint has signed yet. `store.insert` leaves a row for each."""

from wyps._events.connection import Connection, one
from wyps._events.event import Head

# Lent to the audit, which joins it to what the checkpoints say.
ALL_SQL = "(SELECT stream, version, hash FROM unsigned_heads)"


def take(connection: Connection, most: int) -> list[Head]:
    """Remove up to so many, within the caller's transaction, and give them in order."""
    rows = connection.execute(
        "DELETE FROM unsigned_heads WHERE ctid = ANY(ARRAY("
        " SELECT ctid FROM unsigned_heads ORDER BY stream, version LIMIT %s"
        ")) RETURNING stream, version, hash",
        (most,),
    )
    return [Head(*row) for row in sorted(rows.fetchall())]


def count(connection: Connection) -> int:
    return int(one(connection.execute("SELECT count(*) FROM unsigned_heads"))[0])
