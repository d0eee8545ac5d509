"""When each player last had an event stream open."""

from collections.abc import Iterable, Sequence

from wyps._events.connection import Connection

_KEPT_MS = 3_600_000


def note(connection: Connection, token_hashes: Iterable[bytes]) -> None:
    """The holders of these tokens are connected now."""
    connection.execute(
        """
        INSERT INTO last_connected
        -- In order, so that two web servers lock rows in the same order.
        SELECT player, (SELECT now_ms()) FROM tokens WHERE hash = ANY(%s) AND revoked IS NULL
        GROUP BY player ORDER BY player
        ON CONFLICT (player) DO UPDATE SET seen = excluded.seen
        """,
        (list(token_hashes),),
    )


def forget_old(connection: Connection) -> None:
    connection.execute("DELETE FROM last_connected WHERE seen < now_ms() - %s", (_KEPT_MS,))


def last_seen(connection: Connection, players: Sequence[str]) -> dict[str, int]:
    query = "SELECT player, seen FROM last_connected WHERE player = ANY(%s)"
    return dict(connection.execute(query, (list(players),)).fetchall())
