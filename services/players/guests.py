"""Guests, who play without choosing a name or password, and may keep the account later."""

import secrets
from collections.abc import Callable

from psycopg.errors import UniqueViolation

from wyps._events.connection import Connection
from wyps._services.core.backend import Backend, Transaction
from wyps._services.core.refusals import StateConflict
from wyps._services.players import commands, names, passwords


def admit(backend: Backend) -> commands.Session:
    def create(transaction: Transaction) -> commands.Session:
        connection, id, digits = transaction.begin(), None, 4
        while id is None:
            name = f"Guest {secrets.randbelow(10**digits):0{digits}}"
            id, digits = commands.register(connection, name), digits + 1
        connection.execute("UPDATE players SET is_guest = true WHERE id = %s", (id,))
        return commands.open_session(connection, id, name)

    return backend.transact(create)


def keep(backend: Backend, player: str, name: str, password: str) -> None:
    """Games and ratings stay, since they name the player by id."""
    name, password_hash = names.checked(name), passwords.hashed(password)
    with backend.connection() as connection:
        if not _named(connection, player, name, password_hash):
            raise StateConflict("this account has a name and a password already")


def idle(
    connection: Connection, before: int, has_a_trace: Callable[[str], str]
) -> dict[str, int | None]:
    """Guests from before this time for whom that SQL is false, each with when it was shut out."""
    rows = connection.execute(
        "SELECT id, erased FROM players WHERE is_guest AND created < %s"
        f" AND NOT ({has_a_trace('players.id')})",
        (before,),
    )
    return dict(rows.fetchall())


def shut_out(connection: Connection, guest: str, alias: str) -> None:
    connection.execute(
        "UPDATE players SET name = %s, name_key = %s, erased = now_ms() WHERE id = %s AND is_guest",
        (alias, alias, guest),
    )


def delete(connection: Connection, guest: str) -> None:
    connection.execute("DELETE FROM players WHERE id = %s AND is_guest", (guest,))


def _named(connection: Connection, guest: str, name: str, password_hash: str) -> bool:
    try:
        changed = connection.execute(
            "UPDATE players SET name = %s, name_key = %s, password_hash = %s, is_guest = false"
            " WHERE id = %s AND is_guest",
            (name, names.key_of(name), password_hash, guest),
        )
    except UniqueViolation:
        raise StateConflict(f"the name {name} is taken") from None
    return bool(changed.rowcount)
