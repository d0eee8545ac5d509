"""Which workers are alive, and freeing what a frozen process holds."""

import logging
import socket

from wyps._events.connection import Connection
from wyps._services.core import outages

SESSION_PREFIX = "wyps "
REPORT_SECONDS = 1.0

_ABSENT_AFTER_MS = 10_000
_FROZEN_AFTER_MS = 3_000
_FORGOTTEN_AFTER_MS = 3_600_000

log = logging.getLogger(__name__)


def report(connection: Connection, queue: str) -> None:
    connection.execute(
        """
        INSERT INTO workers VALUES (current_setting('application_name'), %s, %s, now_ms())
        ON CONFLICT (name) DO UPDATE SET seen = excluded.seen
        """,
        (queue, socket.gethostname()),
    )


def leave(connection: Connection) -> None:
    connection.execute(
        "DELETE FROM workers WHERE name = current_setting('application_name')"
        " OR seen < now_ms() - %s",
        (_FORGOTTEN_AFTER_MS,),
    )


def workers(connection: Connection, host: str | None = None) -> dict[str, int]:
    """How many are alive for each queue that has any."""
    rows = connection.execute(
        "SELECT queue, count(*) FROM workers"
        " WHERE seen > now_ms() - %s AND host = coalesce(%s, host) GROUP BY queue",
        (_ABSENT_AFTER_MS, host),
    )
    return dict(rows.fetchall())


def evict_frozen(connection: Connection) -> None:
    """End the transactions that silent processes have left open.

    Their locks would hold up moves and hide jobs for as long as they stayed frozen. A worker that
    is only busy, as with a long pairing, goes on reporting and is left alone.
    """
    rows = connection.execute(
        """
        WITH sessions AS MATERIALIZED (
            SELECT * FROM pg_stat_activity
            WHERE datname = current_database() AND starts_with(application_name, %(prefix)s)
        ), stalled AS MATERIALIZED (
            SELECT pid, backend_xid,
                (extract(epoch FROM clock_timestamp() - state_change) * 1000)::bigint AS idle_ms,
                EXISTS (
                    SELECT FROM sessions AS other WHERE other.wait_event_type = 'Lock'
                    AND sessions.pid = ANY(pg_blocking_pids(other.pid))
                ) AS is_blocking
            FROM sessions WHERE state = 'idle in transaction' AND NOT EXISTS (
                SELECT FROM workers WHERE name = application_name AND seen > now_ms() - %(limit)s
            )
        )
        SELECT pid, idle_ms, is_blocking FROM stalled
        WHERE idle_ms > %(limit)s AND (is_blocking OR backend_xid IS NOT NULL)
        """,
        {"prefix": SESSION_PREFIX, "limit": _FROZEN_AFTER_MS},
    ).fetchall()
    for pid, idle_ms, is_blocking in rows:
        if is_blocking:
            outages.record_stall(connection, idle_ms)
        connection.execute("SELECT pg_terminate_backend(%s)", (pid,))
        log.warning("ended the transaction of a process that was silent for %d ms", idle_ms)
