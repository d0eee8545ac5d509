"""Outstanding work, as rows that commit with the events that call for it.

There is at most one row for each kind and stream, and a job does whatever its stream needs when
it runs. So asking twice is harmless, and no two workers run one kind of job on one stream.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

import msgspec

from events.connection import Connection, one

LEASE_MS = 5_000
LONGEST_BACKOFF_MS = 300_000

_BACKOFF = f"least({LONGEST_BACKOFF_MS}, 250::bigint << least(attempts, 20))"
_CLAIMABLE = "due <= (SELECT now_ms()) AND leased_until <= (SELECT now_ms())"


@dataclass(frozen=True)
class Request:
    kind: str
    queue: str
    stream: str
    version: int
    priority: int  # Lower goes first.
    due: int


@dataclass(frozen=True)
class Job:
    kind: str
    stream: str
    attempts: int
    requests: int
    lease: UUID
    version: int
    cause: str | None


class LeaseLost(Exception):
    """Another worker has taken the job over, so this one's effects must not commit."""


def enqueue(connection: Connection, requests: Sequence[Request], cause: str | None = None) -> None:
    """A request replaces an earlier one of its kind and stream. One that is running runs again."""
    latest = {(request.kind, request.stream): request for request in requests}
    if not latest:
        return
    connection.execute(
        """
        INSERT INTO jobs (kind, queue, stream, version, priority, due, cause)
        SELECT *, %s::text FROM json_to_recordset(%s::json)
            AS (kind text, queue text, stream text, version integer, priority integer, due bigint)
        ON CONFLICT (kind, stream) DO UPDATE
        SET version = greatest(jobs.version, excluded.version), priority = excluded.priority,
            -- One who has not seen the stream's latest events may not put the job off.
            due = CASE WHEN excluded.version < jobs.version
                       THEN least(jobs.due, excluded.due) ELSE excluded.due END,
            requests = jobs.requests + 1, attempts = 0, cause = excluded.cause
        """,
        # Sorted, so that two transactions lock rows in the same order.
        (cause, msgspec.json.encode([latest[key] for key in sorted(latest)]).decode()),
    )


def claim(connection: Connection, queue: str, lease_ms: int = LEASE_MS) -> Job | None:
    """Lease the queue's most urgent due job."""
    row = connection.execute(
        f"""
        UPDATE jobs
        SET lease = gen_random_uuid(), leased_until = now_ms() + %s, attempts = attempts + 1,
            -- A job that takes its worker down with it never gets to report a failure.
            due = CASE WHEN attempts < 3 THEN due ELSE now_ms() + {_BACKOFF} END,
            error = CASE WHEN attempts < 3 OR lease IS NULL THEN error
                         ELSE stream || ': its worker keeps stopping' END
        WHERE (kind, stream) = (
            SELECT kind, stream FROM jobs WHERE queue = %s AND {_CLAIMABLE}
            ORDER BY priority, due LIMIT 1 FOR UPDATE SKIP LOCKED
        )
        RETURNING kind, stream, attempts, requests, lease, version, cause
        """,
        (lease_ms, queue),
    ).fetchone()
    return Job(*row) if row else None


_HELD = "kind = %(kind)s AND stream = %(stream)s AND lease = %(lease)s"


def renew(connection: Connection, job: Job) -> None:
    connection.execute(
        f"UPDATE jobs SET leased_until = now_ms() + {LEASE_MS} WHERE {_HELD}", vars(job)
    )


def complete(connection: Connection, job: Job) -> None:
    """Call in the transaction that holds the job's effects."""
    done = connection.execute(
        f"DELETE FROM jobs WHERE {_HELD} AND requests = %(requests)s", vars(job)
    )
    if done.rowcount:
        return
    asked_again = connection.execute(
        f"UPDATE jobs SET lease = NULL, leased_until = 0, error = NULL WHERE {_HELD}", vars(job)
    )
    if not asked_again.rowcount:
        raise LeaseLost(f"{job.kind} on {job.stream}")


def fail(connection: Connection, job: Job, error: str) -> None:
    """Put the job back, to be tried again after a wait that doubles each time."""
    connection.execute(
        "UPDATE jobs SET lease = NULL, leased_until = 0, error = %(error)s,"
        f" due = now_ms() + {_BACKOFF} WHERE {_HELD}",
        vars(job) | {"error": error.replace("\0", "").encode(errors="replace").decode()},
    )


def waiting(connection: Connection, queue: str, most: int) -> int:
    """How many jobs could be claimed now, counting no further than `most`."""
    found = connection.execute(
        f"SELECT count(*) FROM (SELECT FROM jobs WHERE queue = %s AND {_CLAIMABLE} LIMIT %s) AS j",
        (queue, most),
    )
    return int(one(found)[0])


@dataclass(frozen=True)
class Failure:
    kind: str
    stream: str
    queue: str
    attempts: int
    next_try: int
    error: str


def failing(connection: Connection) -> list[Failure]:
    rows = connection.execute(
        "SELECT kind, stream, queue, attempts, due, error FROM jobs"
        " WHERE error IS NOT NULL ORDER BY kind, stream"
    )
    return [Failure(*row) for row in rows]


def retry(connection: Connection, failure: Failure) -> None:
    connection.execute(
        "UPDATE jobs SET due = now_ms(), attempts = 0, error = NULL"
        " WHERE kind = %s AND stream = %s AND error IS NOT NULL",
        (failure.kind, failure.stream),
    )


@dataclass(frozen=True)
class Depth:
    due: int = 0
    oldest_ms: int = 0
    failing: int = 0


def depths(connection: Connection) -> dict[str, Depth]:
    """By queue. A job that is running counts as due, so that one which hangs shows its age."""
    rows = connection.execute(
        """
        SELECT queue, count(*) FILTER (WHERE due <= now), greatest(0, max(now - due)), count(error)
        FROM jobs, now_ms() AS now WHERE due <= now OR error IS NOT NULL GROUP BY queue
        """
    )
    return {queue: Depth(*figures) for queue, *figures in rows}


@dataclass(frozen=True)
class Backlog:
    jobs: int
    running: int
    errors: list[str]


def backlog(connection: Connection, kinds: Sequence[str]) -> Backlog:
    found = connection.execute(
        """
        SELECT count(*), count(*) FILTER (WHERE leased_until > now_ms()),
               coalesce(array_agg(error) FILTER (WHERE attempts > 1 AND error IS NOT NULL), '{}')
        FROM jobs WHERE kind = ANY(%s)
        """,
        (list(kinds),),
    )
    return Backlog(*one(found))


def cancel_all(connection: Connection, kinds: Sequence[str]) -> None:
    connection.execute("DELETE FROM jobs WHERE kind = ANY(%s)", (list(kinds),))
