"""How many games a player has open."""

from events.connection import Connection, one


def created_by(connection: Connection, player: str) -> int:
    """Only their own challenges count, so that nobody else can use up their allowance."""
    found = connection.execute(
        "SELECT count(*) FROM games"
        " WHERE document ->> 'creator' = %s AND status IN ('invited', 'playing')",
        (player,),
    )
    return int(one(found)[0])
