"""When moves could not be stored, whatever the cause. Such time is charged to nobody's clock."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import psycopg

from wyps._events.connection import Connection, one
from wyps._services.core.ids import new_id

BEAT_SECONDS = 0.4
OUTAGE_MS = 2_000
UPTIME = "SELECT now_ms(), beat, (SELECT coalesce(max(ended), 0) FROM outages) FROM heartbeat"

# After a failure, storage must work for this long before it is trusted again.
_TRUSTED_AFTER_SECONDS = 1.0


@dataclass
class _Blockage:
    """A time in which this process is alive but cannot store. Times are `time.monotonic()`."""

    began: float
    last_failure: float
    is_over: bool = False


# The `time.monotonic()` at which each move arrived that this process has not yet answered.
moves_in_hand: list[float] = []
_blockages: list[_Blockage] = []
_PROCESS = new_id()


class Uptime(NamedTuple):
    now: int
    last_beat: int
    last_outage_ended: int

    def covers(self, since: int, until: int) -> bool:
        return self.last_outage_ended <= since and until - self.last_beat <= OUTAGE_MS


def uptime(connection: Connection) -> Uptime:
    return Uptime(*one(connection.execute(UPTIME)))


@contextmanager
def storing(since: float) -> Iterator[None]:
    """Around a move, or a rehearsal of one. If the database fails it, an outage began `since`."""
    moves_in_hand.append(since)
    try:
        yield
    except (psycopg.DataError, psycopg.IntegrityError):
        # The request's own doing, and no player may bring about an outage.
        raise
    except psycopg.Error:
        began = min([since, *(blockage.began for blockage in _blockages)])
        _blockages[:] = [_Blockage(began, time.monotonic())]
        raise
    finally:
        moves_in_hand.remove(since)


def is_blocked() -> bool:
    return any(not blockage.is_over for blockage in _blockages)


def note_that_storage_works() -> None:
    for blockage in _blockages:
        blockage.is_over = time.monotonic() - blockage.last_failure > _TRUSTED_AFTER_SECONDS


def beat(connection: Connection) -> None:
    """Say that a web server is alive now, and record any gap or blockage that was an outage."""
    for blockage in list(_blockages):
        if (lasted := int(1000 * (time.monotonic() - blockage.began))) > OUTAGE_MS:
            record_stall(connection, lasted)
        if blockage.is_over and blockage in _blockages:
            _blockages.remove(blockage)
    # Flags wait for a blockage to end, as they do for a move.
    waiting = [*moves_in_hand, *(blockage.began for blockage in _blockages)]
    waited = int(1000 * (time.monotonic() - min(waiting))) if waiting else None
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
            """
            WITH gap AS (
                SELECT greatest(now_ms() - %(length)s, max(ended)) AS began FROM outages
            ), prolonged AS (
                UPDATE outages SET ended = %(last)s FROM gap
                WHERE ended = gap.began AND ended < %(last)s RETURNING ended
            )
            INSERT INTO outages SELECT began, %(last)s FROM gap
            WHERE began < %(last)s AND NOT EXISTS (SELECT FROM prolonged)
            """,
            {"length": milliseconds, "last": last},
        )


def latest(connection: Connection, since: int, most: int) -> list[tuple[int, int | None]]:
    """When each outage since then began and ended, newest first. One that lasts has no end."""
    rows = connection.execute(
        """
        SELECT beat, NULL FROM heartbeat WHERE now_ms() - beat > %(gap)s
        UNION ALL (
            SELECT began, CASE WHEN NOT %(is_blocked)s OR ended < now_ms() - %(gap)s THEN ended END
            FROM outages WHERE ended > %(since)s ORDER BY outages.ended DESC LIMIT %(most)s
        )
        """,
        {"since": since, "most": most, "gap": OUTAGE_MS, "is_blocked": is_blocked()},
    )
    return [(began, ended) for began, ended in rows]
