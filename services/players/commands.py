"""Signing up and in, and turning names into ids and back."""

from collections.abc import Iterable, Mapping
from typing import Any

from events.connection import Connection
from services.core.backend import Backend, Transaction
from services.core.ids import new_id
from services.core.paging import Page, page_of, read_cursor
from services.core.projection import Document
from services.core.refusals import NotFound, NotNow, NotSignedIn, Refusal
from services.players import names, passwords, tokens

_PROFILE = "json_build_object('id', id, 'name', name, 'created_at', created)"


def sign_up(backend: Backend, name: str, password: str) -> Document:
    name = names.checked(name)
    password_hash = passwords.hashed(password)

    def create(transaction: Transaction) -> Document:
        id = new_id()
        created = transaction.connection.execute(
            "INSERT INTO players (id, name, name_key, password_hash) VALUES (%s, %s, %s, %s)"
            " ON CONFLICT (name_key) DO NOTHING",
            (id, name, names.key_of(name), password_hash),
        )
        if not created.rowcount:
            raise NotNow(f"the name {name} is taken")
        return {"name": name, **tokens.issue(transaction.connection, id)}

    return backend.transact(create)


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


def id_of(connection: Connection, name: str, missing: type[Refusal] = NotFound) -> str:
    return str(profile(connection, name, missing)["id"])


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
