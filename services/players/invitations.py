"""The link that lets people into a club or a competition: one for each stream, and in no event."""

import secrets
from hmac import compare_digest

from wyps._events.connection import Connection
from wyps._services.core.refusals import Invalid, NotAllowed

_GONE = "this invitation link has been replaced or revoked: ask for a new one"


def link(site: str, code: str) -> str:
    # After the #, so that the code reaches no server's log.
    return f"{site}/invitation#{code}"


def code_of(connection: Connection, stream: str) -> str | None:
    query = "SELECT secret FROM invitation_links WHERE stream = %s"
    row = connection.execute(query, (stream,)).fetchone()
    return str(row[0]) if row else None


def issue(connection: Connection, stream: str, *, renew: bool) -> None:
    """It keeps the link that there is, unless `renew`."""
    connection.execute(
        "INSERT INTO invitation_links (stream, secret) VALUES (%s, %s) ON CONFLICT (stream)"
        " DO UPDATE SET secret = excluded.secret, created = now_ms() WHERE %s",
        (stream, secrets.token_urlsafe(18), renew),
    )


def revoke(connection: Connection, stream: str) -> None:
    connection.execute("DELETE FROM invitation_links WHERE stream = %s", (stream,))


def require_valid(connection: Connection, stream: str, code: str) -> None:
    right = code_of(connection, stream)
    if right is None or not compare_digest(right.encode(), code.strip().encode()):
        raise NotAllowed(_GONE)


def stream_behind(connection: Connection, code: str) -> str:
    query = "SELECT stream FROM invitation_links WHERE secret = %s"
    if (row := connection.execute(query, (code.strip(),)).fetchone()) is None:
        raise Invalid(_GONE)
    return str(row[0])


def stamp_sql(stream: str) -> str:
    """Lent to the live pages. A stamp is public, so it has only the time."""
    return f"(SELECT created FROM invitation_links WHERE invitation_links.stream = {stream})"
