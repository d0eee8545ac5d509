"""The roles that the operator gives to accounts."""

from typing import Literal

from wyps._events.connection import Connection, one
from wyps._services.core.refusals import NotAllowed

Role = Literal["moderator", "organiser"]


def has_sql(player: str, role: Role) -> str:
    """Lent to other packages' queries: whether the player that this expression gives has it."""
    return f"EXISTS (SELECT FROM roles WHERE roles.player = {player} AND role = '{role}')"


def has(connection: Connection, player: str, role: Role) -> bool:
    return bool(one(connection.execute(f"SELECT {has_sql('%s', role)}", (player,)))[0])


def is_moderator(connection: Connection, player: str) -> bool:
    return has(connection, player, "moderator")


def require_moderator(connection: Connection, player: str) -> None:
    if not is_moderator(connection, player):
        raise NotAllowed("only a moderator can do that")


def holders(connection: Connection, role: Role) -> dict[str, str]:
    """Each one's id and name, in the order of the names."""
    rows = connection.execute(
        "SELECT id, name FROM roles JOIN players ON id = player WHERE role = %s ORDER BY name_key",
        (role,),
    )
    return dict(rows.fetchall())


def give(connection: Connection, player: str, role: Role) -> None:
    connection.execute("INSERT INTO roles VALUES (%s, %s) ON CONFLICT DO NOTHING", (player, role))


def take_away(connection: Connection, player: str, role: Role) -> None:
    connection.execute("DELETE FROM roles WHERE player = %s AND role = %s", (player, role))
