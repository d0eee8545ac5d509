"""When no web server was taking moves. Such time is charged to nobody's clock."""

from typing import NamedTuple

from events.connection import Connection, one

BEAT_SECONDS = 0.4
OUTAGE_MS = 2_000


class Uptime(NamedTuple):
    now: int
    last_beat: int
    last_outage_ended: int

    def covers(self, since: int, until: int) -> bool:
        return self.last_outage_ended <= since and until - self.last_beat <= OUTAGE_MS


def uptime(connection: Connection) -> Uptime:
    found = connection.execute(
        "SELECT now_ms(), beat, (SELECT coalesce(max(ended), 0) FROM outages) FROM heartbeat"
    )
    return Uptime(*one(found))


def beat(connection: Connection) -> None:
    """Say that a web server is alive now, and record the gap if it was an outage."""
    connection.execute(
        """
        WITH before AS (SELECT beat FROM heartbeat FOR UPDATE),
        after AS (
            UPDATE heartbeat SET beat = greatest(before.beat, now_ms()) FROM before
            RETURNING before.beat AS began, heartbeat.beat AS ended
        )
        INSERT INTO outages SELECT began, ended FROM after WHERE ended - began > %s
        """,
        (OUTAGE_MS,),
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


def last_beat(connection: Connection) -> int:
    return int(one(connection.execute("SELECT beat FROM heartbeat"))[0])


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
