"""Outstanding work, as rows that commit with the events that call for it.

There is at most one row for each kind and stream, and a job does whatever its stream needs when
it runs. So asking twice is harmless, and no two workers run one kind of job on one stream.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from events.connection import Connection, one

LEASE_MS = 5_000
LONGEST_BACKOFF_MS = 300_000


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


class LeaseLost(Exception):
    """Another worker has taken the job over, so this one's effects must not commit."""


def enqueue(connection: Connection, requests: Sequence[Request]) -> None:
    """A request replaces an earlier one of its kind and stream. One that is running runs again."""
    latest = {(request.kind, request.stream): request for request in requests}
    # Sorted, so that two transactions lock rows in the same order.
    for key in sorted(latest):
        connection.execute(
            """
            INSERT INTO jobs (kind, queue, stream, version, priority, due)
            VALUES (%(kind)s, %(queue)s, %(stream)s, %(version)s, %(priority)s, %(due)s)
            ON CONFLICT (kind, stream) DO UPDATE
            SET version = greatest(jobs.version, excluded.version), priority = excluded.priority,
                -- One who has not seen the stream's latest events may not put the job off.
                due = CASE WHEN excluded.version < jobs.version
                           THEN least(jobs.due, excluded.due) ELSE excluded.due END,
                requests = jobs.requests + 1, attempts = 0
            """,
            vars(latest[key]),
        )


def claim(connection: Connection, queue: str, lease_ms: int = LEASE_MS) -> Job | None:
    """Lease the queue's most urgent due job."""
    row = connection.execute(
        """
        UPDATE jobs
        SET lease = gen_random_uuid(), leased_until = now_ms() + %s, attempts = attempts + 1
        WHERE (kind, stream) = (
            SELECT kind, stream FROM jobs
            WHERE queue = %s AND due <= (SELECT now_ms()) AND leased_until <= (SELECT now_ms())
            ORDER BY priority, due LIMIT 1 FOR UPDATE SKIP LOCKED
        )
        RETURNING kind, stream, attempts, requests, lease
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
    wait = min(LONGEST_BACKOFF_MS, 250 << min(job.attempts, 20))
    connection.execute(
        "UPDATE jobs SET lease = NULL, leased_until = 0, error = %(error)s,"
        f" due = now_ms() + %(wait)s WHERE {_HELD}",
        vars(job) | {"error": error.replace("\0", ""), "wait": wait},
    )


def waiting(connection: Connection, queue: str, most: int) -> int:
    """How many jobs could be claimed now, counting no further than `most`."""
    found = connection.execute(
        """
        SELECT count(*) FROM (
            SELECT FROM jobs
            WHERE queue = %s AND due <= (SELECT now_ms()) AND leased_until <= (SELECT now_ms())
            LIMIT %s
        ) AS claimable
        """,
        (queue, most),
    )
    return int(one(found)[0])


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
