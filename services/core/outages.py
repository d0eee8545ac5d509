"""When no web server was taking moves. Such time is charged to nobody's clock."""

import time
from typing import NamedTuple

from wyps._events.connection import Connection, one
from wyps._services.core.ids import new_id

BEAT_SECONDS = 0.4
OUTAGE_MS = 2_000
UPTIME = "SELECT now_ms(), beat, (SELECT coalesce(max(ended), 0) FROM outages) FROM heartbeat"

# The `time.monotonic()` at which each move arrived that this process has not yet answered.
moves_in_hand: list[float] = []
_PROCESS = new_id()


class Uptime(NamedTuple):
    now: int
    last_beat: int
    last_outage_ended: int

    def covers(self, since: int, until: int) -> bool:
        return self.last_outage_ended <= since and until - self.last_beat <= OUTAGE_MS


def uptime(connection: Connection) -> Uptime:
    return Uptime(*one(connection.execute(UPTIME)))


def beat(connection: Connection) -> None:
    """Say that a web server is alive now, and record the gap if it was an outage."""
    waited = int(1000 * (time.monotonic() - min(moves_in_hand))) if moves_in_hand else None
    connection.execute(
        """
        WITH pending AS (
            INSERT INTO arrivals SELECT %(process)s, now_ms() - %(waited)s::bigint, now_ms()
            WHERE %(waited)s::bigint IS NOT NULL
            ON CONFLICT (process) DO UPDATE SET arrived = excluded.arrived, seen = excluded.seen
        ), answered AS (
            DELETE FROM arrivals WHERE process = %(process)s AND %(waited)s::bigint IS NULL
        ), before AS (SELECT beat FROM heartbeat FOR UPDATE),
        after AS (
            UPDATE heartbeat SET beat = greatest(before.beat, now_ms()) FROM before
            RETURNING before.beat AS began, heartbeat.beat AS ended
        )
        INSERT INTO outages SELECT began, ended FROM after WHERE ended - began > %(gap)s
        """,
        {"process": _PROCESS, "waited": waited, "gap": OUTAGE_MS},
    )


def between(connection: Connection, since: int, now: int) -> int:
    """How many of these milliseconds were outage, one that is still open included."""
    found = connection.execute(
        """
        SELECT coalesce(sum(least(ended, %(now)s) - greatest(began, %(since)s)), 0)
        FROM (
            SELECT began, ended FROM outages
            UNION ALL
            SELECT beat, %(now)s FROM heartbeat WHERE %(now)s - beat > %(gap)s
        ) AS all_outages
        WHERE ended > %(since)s AND began < %(now)s
        """,
        {"since": since, "now": now, "gap": OUTAGE_MS},
    )
    return int(one(found)[0])


def total(connection: Connection) -> int:
    return int(one(connection.execute("SELECT coalesce(sum(ended - began), 0) FROM outages"))[0])


def answered_until(connection: Connection) -> int:
    """Up to this time a web server was there, and has dealt with every move that reached it."""
    found = connection.execute(
        "SELECT least(beat, (SELECT min(arrived) FROM arrivals WHERE seen > beat - %s))"
        " FROM heartbeat",
        (OUTAGE_MS,),
    )
    return int(one(found)[0])


def record_stall(connection: Connection, milliseconds: int) -> None:
    """Count the time just past as an outage too, though the web servers were alive in it."""
    with connection.transaction():
        last = int(one(connection.execute("SELECT beat FROM heartbeat FOR UPDATE"))[0])
        # Between the last outage and the last beat, so that no time is credited twice.
        connection.execute(
            "INSERT INTO outages SELECT greatest(now_ms() - %(length)s, max(ended)), %(last)s"
            " FROM outages HAVING greatest(now_ms() - %(length)s, max(ended)) < %(last)s",
            {"length": milliseconds, "last": last},
        )
