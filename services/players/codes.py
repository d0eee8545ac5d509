"""Codes that are handed over as links. A player has at most one for each purpose, kept hashed."""

import secrets
from hashlib import sha256
from typing import Literal

from wyps._events.connection import Connection
from wyps._services.core.refusals import Invalid

Purpose = Literal["claim", "confirm", "reset"]

_HOUR = 3_600_000
_LIFETIMES: dict[Purpose, int | None] = {"claim": None, "confirm": 48 * _HOUR, "reset": _HOUR}


def link(site: str, purpose: Purpose, code: str) -> str:
    # After the #, so that the code reaches no server's log.
    return f"{site}/{purpose}#{code}"


def issue(connection: Connection, player: str, purpose: Purpose) -> str:
    """The code before it stops working."""
    code = secrets.token_urlsafe(24)
    connection.execute(
        """
        INSERT INTO codes (player, purpose, hash, issued, expires)
        VALUES (%s, %s, %s, now_ms(), now_ms() + %s)
        ON CONFLICT (player, purpose) DO UPDATE
        SET hash = excluded.hash, issued = excluded.issued, expires = excluded.expires
        """,
        (player, purpose, sha256(code.encode()).digest(), _LIFETIMES[purpose]),
    )
    return code


def issued_at(connection: Connection, player: str, purpose: Purpose) -> int:
    row = connection.execute(
        "SELECT issued FROM codes WHERE player = %s AND purpose = %s", (player, purpose)
    ).fetchone()
    return int(row[0]) if row else 0


def owner(connection: Connection, code: str, purpose: Purpose) -> str:
    """The row stays locked, so that of two who use a code at once only one finds it."""
    row = connection.execute(
        "SELECT player FROM codes WHERE hash = %s AND purpose = %s"
        " AND (expires IS NULL OR expires > now_ms()) FOR UPDATE",
        (sha256(code.strip().encode()).digest(), purpose),
    ).fetchone()
    if row is None:
        raise Invalid("this link has been used, replaced or has expired: ask for a new one")
    return str(row[0])


def withdraw(connection: Connection, player: str, *purposes: Purpose) -> None:
    connection.execute(
        "DELETE FROM codes WHERE player = %s AND purpose = ANY(%s)", (player, list(purposes))
    )


def delete_expired(connection: Connection) -> None:
    connection.execute("DELETE FROM codes WHERE expires < (SELECT now_ms())")
