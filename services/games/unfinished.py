"""How many games a player has open."""

from wyps._events.connection import Connection, one


def created_by(connection: Connection, player: str) -> int:
    """Only their own challenges count, so that nobody else can use up their allowance."""
    found = connection.execute(
        "SELECT count(*) FROM games"
        " WHERE status IN ('invited', 'playing') AND %(player)s IN (black, white)"
        " AND document ->> 'creator' = %(player)s",
        {"player": player},
    )
    return int(one(found)[0])
