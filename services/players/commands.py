"""Signing up and in, passwords, and erasing an account."""

from collections.abc import Iterable
from typing import TypedDict

from wyps._events.connection import Connection, one
from wyps._services.core.backend import Backend, Transaction
from wyps._services.core.ids import new_id
from wyps._services.core.refusals import (
    NotAllowed,
    NotSignedIn,
    StateConflict,
)
from wyps._services.players import codes, names, passwords, queries, tokens


class Session(TypedDict):
    name: str
    token: str
    token_id: str


def open_session(connection: Connection, id: str, name: str, label: str | None = None) -> Session:
    issued = tokens.issue(connection, id, label)
    return Session(name=name, token=issued["token"], token_id=issued["token_id"])


def sign_up(backend: Backend, name: str, password: str, bot: bool = False) -> Session:
    name = names.checked(name)
    password_hash = passwords.hashed(password)

    def create(transaction: Transaction) -> Session:
        id = register(transaction.begin(), name, password_hash, bot)
        if id is None:
            raise StateConflict(f"the name {name} is taken")
        return open_session(transaction.begin(), id, name)

    return backend.transact(create)


def register(
    connection: Connection, name: str, password_hash: str | None = None, bot: bool = False
) -> str | None:
    """The new player's id, or None if the name is taken. With no password nobody can sign in."""
    row = connection.execute(
        "INSERT INTO players (id, name, name_key, password_hash, is_bot)"
        " VALUES (%s, %s, %s, %s, %s)"
        " ON CONFLICT (name_key) DO NOTHING RETURNING id",
        (new_id(), name, names.key_of(name), password_hash, bot),
    ).fetchone()
    return row[0] if row else None


def set_password(backend: Backend, purpose: codes.Purpose, code: str, password: str) -> Session:
    """Claim an account or reset its password. Every token that it had stops working."""
    password_hash = passwords.hashed(password)

    def change(transaction: Transaction) -> Session:
        id = codes.owner(transaction.begin(), code, purpose)
        return _start_afresh(transaction.begin(), id, password_hash)

    return backend.transact(change)


def change_password(backend: Backend, player: str, current: str, password: str) -> Session:
    check_password(backend, player, current)
    password_hash = passwords.hashed(password)
    return backend.transact(lambda t: _start_afresh(t.begin(), player, password_hash))


def _start_afresh(connection: Connection, id: str, password_hash: str) -> Session:
    codes.withdraw(connection, id, "claim", "reset")
    connection.execute("UPDATE players SET password_hash = %s WHERE id = %s", (password_hash, id))
    tokens.revoke_all(connection, id)
    return open_session(connection, id, queries.name_of(connection, id))


def check_password(backend: Backend, player: str, password: str) -> None:
    with backend.connection() as connection:
        found = connection.execute("SELECT password_hash FROM players WHERE id = %s", (player,))
        (stored,) = one(found)
    if not passwords.matches(stored, password):
        raise NotAllowed("the password is wrong")


def unclaimed_among(connection: Connection, ids: Iterable[str]) -> list[str]:
    """Locked until the transaction ends, so that none is claimed while its link is replaced."""
    rows = connection.execute(
        "SELECT player FROM codes WHERE player = ANY(%s) AND purpose = 'claim'"
        " ORDER BY player FOR UPDATE",
        (list(ids),),
    )
    return [id for (id,) in rows]


def sign_in(backend: Backend, name: str, password: str, label: str | None = None) -> Session:
    """A name that a moderator has hidden serves too, until someone else takes it."""
    with backend.connection() as connection:
        id, name, stored = connection.execute(
            """
            SELECT id, name, password_hash FROM players WHERE id = coalesce(
                (SELECT id FROM players WHERE name_key = %(key)s),
                (SELECT player FROM hidden_names WHERE name_key = %(key)s LIMIT 1)
            )
            """,
            {"key": names.key_of(name)},
        ).fetchone() or ("", "", None)
    if not passwords.matches(stored, password):
        raise NotSignedIn("the name or the password is wrong")
    with backend.connection() as connection:
        return open_session(connection, id, name, label)


def erase(connection: Connection, player: str, alias: str) -> str:
    """Replace the name and drop the password. Gives the name that the account had."""
    found = connection.execute("SELECT name FROM players WHERE id = %s FOR UPDATE", (player,))
    (name,) = one(found)
    connection.execute(
        "UPDATE players SET name = %s, name_key = %s, password_hash = NULL, is_guest = false,"
        " erased = now_ms() WHERE id = %s",
        (alias, alias, player),
    )
    return str(name)
