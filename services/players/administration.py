"""What an administrator can do to an account."""

from psycopg.errors import UniqueViolation

from wyps._events.connection import Connection, one
from wyps._services.core.refusals import Invalid, StateConflict
from wyps._services.players import codes, names, roles, tokens
from wyps._services.players import queries as players


def set_suspended(connection: Connection, name: str, *, suspended: bool) -> None:
    connection.execute(
        "UPDATE players SET suspended = CASE WHEN %s THEN coalesce(suspended, now_ms()) END"
        " WHERE id = %s",
        (suspended, _person(connection, name)),
    )


def is_suspended(connection: Connection, player: str) -> bool:
    query = "SELECT suspended IS NOT NULL FROM players WHERE id = %s"
    return bool(one(connection.execute(query, (player,)))[0])


def suspended(connection: Connection) -> list[str]:
    rows = connection.execute("SELECT name FROM players WHERE suspended IS NOT NULL ORDER BY 1")
    return [name for (name,) in rows]


def rename(connection: Connection, name: str, new_name: str) -> str:
    """Events and projections know players by id, so the old name is gone from them at once."""
    id, new_name = _person(connection, name), names.checked(new_name)
    try:
        connection.execute(
            "UPDATE players SET name = %s, name_key = %s WHERE id = %s",
            (new_name, names.key_of(new_name), id),
        )
    except UniqueViolation:
        raise StateConflict(f"the name {new_name} is taken") from None
    return new_name


def reset_password(connection: Connection, name: str) -> str:
    """Shut out whoever has the account now, and give the code for choosing a new password."""
    with connection.transaction():
        id = _person(connection, name)
        connection.execute("UPDATE players SET password_hash = NULL WHERE id = %s", (id,))
        tokens.revoke_all(connection, id)
        codes.withdraw(connection, id, "claim")
        return codes.issue(connection, id, "reset")


def set_role(connection: Connection, name: str, role: roles.Role, *, held: bool) -> None:
    id = _person(connection, name)
    if not held:
        roles.take_away(connection, id, role)
    elif players.has_password(connection, id):
        roles.give(connection, id, role)
    else:
        # Whoever made an unclaimed account can still claim it.
        raise Invalid(f"{name} has no password yet: a guest or unclaimed account can hold no role")


def _person(connection: Connection, name: str) -> str:
    id = players.id_of(connection, name)
    if names.is_house(id):
        raise Invalid(f"{id} is a house bot, not an account")
    return id
