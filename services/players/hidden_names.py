"""Names that a moderator has hidden. The account gets another, and the name is free."""

from wyps._events.connection import Connection
from wyps._services.core.ids import new_id
from wyps._services.players import administration, queries


def hide(connection: Connection, player: str) -> bool:
    """False if it is hidden already."""
    name = queries.name_of(connection, player)
    # A guest may have chosen another name since the last was hidden.
    if name.startswith("hidden-") and of(connection, player):
        return False
    connection.execute(
        "INSERT INTO hidden_names SELECT id, name, name_key FROM players WHERE id = %s"
        " ON CONFLICT (player) DO UPDATE SET name = excluded.name, name_key = excluded.name_key",
        (player,),
    )
    administration.rename(connection, name, f"hidden-{new_id()[:8]}")
    return True


def restore(connection: Connection, player: str) -> bool:
    """False if it is not hidden. Refused if somebody has taken the name since."""
    if (name := of(connection, player)) is None:
        return False
    administration.rename(connection, queries.name_of(connection, player), name)
    forget(connection, player)
    return True


def forget(connection: Connection, player: str) -> None:
    connection.execute("DELETE FROM hidden_names WHERE player = %s", (player,))


def of(connection: Connection, player: str) -> str | None:
    query = "SELECT name FROM hidden_names WHERE player = %s"
    row = connection.execute(query, (player,)).fetchone()
    return row[0] if row else None
