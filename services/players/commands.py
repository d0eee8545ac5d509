"""Signing up and in, and turning names into ids and back."""

from collections.abc import Iterable, Mapping
from typing import Any

from wyps._events.connection import Connection, one
from wyps._services.core.backend import Backend, Transaction
from wyps._services.core.ids import new_id
from wyps._services.core.paging import Page, page_of, read_cursor
from wyps._services.core.projection import Document
from wyps._services.core.refusals import (
    Invalid,
    NotAllowed,
    NotFound,
    NotSignedIn,
    Refusal,
    StateConflict,
)
from wyps._services.players import codes, names, passwords, tokens

_PROFILE = """json_build_object(
    'id', id, 'name', name, 'bot', is_bot, 'guest', is_guest, 'created_at', created
)"""


def sign_up(backend: Backend, name: str, password: str, bot: bool = False) -> Document:
    name = names.checked(name)
    password_hash = passwords.hashed(password)

    def create(transaction: Transaction) -> Document:
        id = register(transaction.connection, name, password_hash, bot)
        if id is None:
            raise StateConflict(f"the name {name} is taken")
        return {"name": name, **tokens.issue(transaction.connection, id)}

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


def set_password(backend: Backend, purpose: codes.Purpose, code: str, password: str) -> Document:
    """Claim an account or reset its password. Every token that it had stops working."""
    password_hash = passwords.hashed(password)

    def change(transaction: Transaction) -> Document:
        id = codes.owner(transaction.connection, code, purpose)
        return _start_afresh(transaction.connection, id, password_hash)

    return backend.transact(change)


def change_password(backend: Backend, player: str, current: str, password: str) -> Document:
    check_password(backend, player, current)
    password_hash = passwords.hashed(password)
    return backend.transact(lambda t: _start_afresh(t.connection, player, password_hash))


def _start_afresh(connection: Connection, id: str, password_hash: str) -> Document:
    codes.withdraw(connection, id, "claim", "reset")
    connection.execute("UPDATE players SET password_hash = %s WHERE id = %s", (password_hash, id))
    tokens.revoke_all(connection, id)
    return {"name": names_of(connection, [id])[id], **tokens.issue(connection, id)}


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


def sign_in(backend: Backend, name: str, password: str, label: str | None = None) -> Document:
    with backend.connection() as connection:
        id, name, stored = connection.execute(
            "SELECT id, name, password_hash FROM players WHERE name_key = %s", (names.key_of(name),)
        ).fetchone() or ("", "", None)
    if not passwords.matches(stored, password):
        raise NotSignedIn("the name or the password is wrong")
    with backend.connection() as connection:
        return {"name": name, **tokens.issue(connection, id, label)}


def profile(connection: Connection, name: str, missing: type[Refusal] = NotFound) -> Document:
    row = connection.execute(
        f"SELECT {_PROFILE} FROM players WHERE name_key = %s", (names.key_of(name),)
    ).fetchone()
    if row is None:
        raise missing(f"there is no player called {name[: names.LONGEST_NAME]}")
    return dict(row[0])


def is_bot(connection: Connection, player: str) -> bool:
    return bool(one(connection.execute("SELECT is_bot FROM players WHERE id = %s", (player,)))[0])


def id_of(connection: Connection, name: str, missing: type[Refusal] = NotFound) -> str:
    return str(profile(connection, name, missing)["id"])


def ids_of(connection: Connection, given: Iterable[str]) -> list[str]:
    """For names in a request's body, where an unknown one is a wrong field."""
    return [id_of(connection, name, missing=Invalid) for name in given]


def named_in(connection: Connection, name: str | None) -> str | None:
    return None if name is None else ids_of(connection, [name])[0]


def house_bots(connection: Connection, given: Iterable[str]) -> list[str]:
    ids = ids_of(connection, given)
    if not all(map(names.is_house, ids)):
        raise Invalid(
            "players: only house bots can be entered here; people join, or come by roster"
        )
    return ids


def with_ids(connection: Connection, query: Mapping[str, Any], *fields: str) -> dict[str, Any]:
    """A list's filters, with the names in these fields replaced by ids."""
    return {**query, **{f: id_of(connection, query[f]) for f in fields if f in query}}


def names_of(connection: Connection, ids: Iterable[str | None]) -> dict[str, str]:
    rows = connection.execute(
        "SELECT id, name FROM players WHERE id = ANY(%s)", ([id for id in set(ids) if id],)
    )
    return dict(rows.fetchall())


def search(connection: Connection, query: Mapping[str, Any]) -> Page:
    (after,) = read_cursor(query["after"], tuple[str]) if "after" in query else ("",)
    rows = connection.execute(
        f"""
        SELECT {_PROFILE}, name_key FROM players
        WHERE name_key > %(after)s AND name_key >= %(prefix)s AND starts_with(name_key, %(prefix)s)
          AND erased IS NULL
          AND (%(house)s::boolean IS NULL OR starts_with(id, %(house_prefix)s) = %(house)s)
        ORDER BY name_key LIMIT %(limit)s + 1
        """,
        {
            "after": after,
            "prefix": names.key_of(query.get("prefix", "")),
            "house": query.get("house"),
            "house_prefix": names.HOUSE_PREFIX,
            "limit": query["limit"],
        },
    )
    return page_of(rows.fetchall(), query["limit"])
