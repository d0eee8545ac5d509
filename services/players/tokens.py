"""Bearer tokens. They are long and random, so a plain SHA-256 is enough to store."""

import secrets
from hashlib import sha256

from wyps._events.connection import Connection
from wyps._services.core.ids import new_id
from wyps._services.core.refusals import NotAllowed, NotFound, NotSignedIn

OWNER_IN_GOOD_STANDING = (
    "SELECT player FROM tokens JOIN players ON players.id = player"
    " WHERE hash = %s AND revoked IS NULL AND suspended IS NULL"
)

_SUSPENDED = "this account is suspended: ask the administrator of this server"


def hashed(token: str) -> bytes:
    return sha256(token.encode()).digest()


def issue(connection: Connection, player: str, label: str | None = None) -> dict[str, str]:
    id, token = new_id(), f"wyps_{secrets.token_urlsafe(32)}"
    issued = connection.execute(
        "INSERT INTO tokens (id, player, hash, label)"
        " SELECT %s, id, %s, %s FROM players WHERE id = %s AND suspended IS NULL",
        (id, hashed(token), label, player),
    )
    if not issued.rowcount:
        raise NotAllowed(_SUSPENDED)
    return {"token": token, "token_id": id}


def owner(connection: Connection, token: str) -> str:
    row = connection.execute(
        "SELECT player, suspended FROM tokens JOIN players ON players.id = player"
        " WHERE hash = %s AND revoked IS NULL",
        (hashed(token),),
    ).fetchone()
    if row is None:
        raise NotSignedIn("this token is unknown or has been revoked: sign in again")
    if row[1] is not None:
        raise NotAllowed(_SUSPENDED)
    return str(row[0])


def live(connection: Connection, player: str) -> list[dict[str, object]]:
    rows = connection.execute(
        "SELECT id, label, created FROM tokens WHERE player = %s AND revoked IS NULL"
        " ORDER BY created, id",
        (player,),
    )
    return [{"token_id": id, "label": label, "created_at": created} for id, label, created in rows]


_REVOKE = "UPDATE tokens SET revoked = coalesce(revoked, now_ms())"


def revoke(connection: Connection, player: str, id: str) -> None:
    if not connection.execute(f"{_REVOKE} WHERE player = %s AND id = %s", (player, id)).rowcount:
        raise NotFound("you have no such token")


def revoke_all(connection: Connection, player: str) -> None:
    connection.execute(f"{_REVOKE} WHERE player = %s", (player,))


def revoke_itself(connection: Connection, token: str) -> None:
    """A token that is revoked already is accepted here, so signing out twice is no error."""
    if not connection.execute(f"{_REVOKE} WHERE hash = %s", (hashed(token),)).rowcount:
        raise NotSignedIn("this token is unknown")


def delete_revoked(connection: Connection, before: int, most: int) -> int:
    return connection.execute(
        "DELETE FROM tokens WHERE id IN (SELECT id FROM tokens WHERE revoked < %s LIMIT %s)",
        (before, most),
    ).rowcount
