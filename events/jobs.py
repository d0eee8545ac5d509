"""Outstanding work, as rows that commit with the events that call for it.

There is at most one row for each kind and stream, and a job does whatever its stream needs when
it runs. So asking twice is harmless, and no two workers run one kind of job on one stream.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

import msgspec
from psycopg import sql

from wyps._events.connection import Connection, Statement, one

LEASE_MS = 5_000
LONGEST_BACKOFF_MS = 300_000
PRIORITIES = range(10)

_BACKOFF = f"least({LONGEST_BACKOFF_MS}, 250::bigint << least(attempts, 20))"
_CLAIMABLE = "due <= (SELECT now_ms()) AND leased_until <= (SELECT now_ms())"
# One look into the index for each priority, in order. A single scan would have to pass every
# deadline of every running game to find that none is due.
_BY_PRIORITY = "generate_series(0, 9) AS wanted"
_HELD = "kind = %(kind)s AND stream = %(stream)s AND lease = %(lease)s"
_JOB = "kind, stream, attempts, requests, lease, version, cause, priority"


@dataclass(frozen=True)
class Request:
    kind: str
    queue: str
    stream: str
    version: int
    priority: int  # From 0 to 9. Lower goes first.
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
    priority: int


class LeaseLost(Exception):
    """Another worker has taken the job over, so this one's effects must not commit."""


def enqueue(connection: Connection, requests: Sequence[Request], cause: str | None = None) -> None:
    """A request replaces an earlier one of its kind and stream. One that is running runs again."""
    if requests:
        connection.execute(*enqueuing(requests, cause))


def enqueuing(requests: Sequence[Request], cause: str | None) -> Statement:
    latest = {(request.kind, request.stream): request for request in requests}
    return (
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


def claim(
    connection: Connection, queue: str, lease_ms: int = LEASE_MS, order: Sequence[int] = PRIORITIES
) -> Job | None:
    """Lease the oldest due job of the first priority in `order` that has one."""
    # Written out, so that each of the few orders in use is a prepared statement with a fixed plan.
    priorities = f"unnest(ARRAY{[int(priority) for priority in order]}) AS wanted"
    row = connection.execute(
        f"""
        UPDATE jobs
        SET lease = gen_random_uuid(), leased_until = now_ms() + %s, attempts = attempts + 1,
            -- A job that takes its worker down with it never gets to report a failure.
            due = CASE WHEN attempts < 3 THEN due ELSE now_ms() + {_BACKOFF} END,
            error = CASE WHEN attempts < 3 OR lease IS NULL THEN error
                         ELSE stream || ': its worker keeps stopping' END
        WHERE (kind, stream) = (
            SELECT kind, stream FROM {priorities}, LATERAL (
                SELECT kind, stream FROM jobs WHERE queue = %s AND priority = wanted
                AND {_CLAIMABLE} ORDER BY due LIMIT 1 FOR UPDATE SKIP LOCKED
            ) AS first LIMIT 1
        )
        RETURNING {_JOB}
        """,
        (lease_ms, queue),
    ).fetchone()
    return Job(*row) if row else None


def claim_alike(connection: Connection, first: Job, most: int) -> list[Job]:
    """More due jobs of its kind, under its lease. Any that has been tried before runs alone."""
    rows = connection.execute(
        f"""
        WITH first AS (SELECT queue, priority FROM jobs WHERE {_HELD} AND attempts = 1)
        UPDATE jobs SET lease = %(lease)s, leased_until = now_ms() + {LEASE_MS}, attempts = 1
        WHERE kind = %(kind)s AND stream = ANY(ARRAY(
            SELECT stream FROM jobs
            WHERE queue = (SELECT queue FROM first) AND priority = (SELECT priority FROM first)
            -- Written so that the index on kind, which has the deadlines too, is not chosen.
            AND kind || '' = %(kind)s AND attempts = 0 AND {_CLAIMABLE}
            ORDER BY due LIMIT %(most)s FOR UPDATE SKIP LOCKED
        ))
        RETURNING {_JOB}
        """,
        vars(first) | {"most": most},
    )
    return [Job(*row) for row in rows.fetchall()]


def renew(connection: Connection, *alike: Job) -> None:
    connection.execute(
        f"""
        UPDATE jobs SET leased_until = now_ms() + {LEASE_MS}
        WHERE kind = %(kind)s AND stream = ANY(ARRAY(
            SELECT stream FROM jobs
            WHERE kind = %(kind)s AND stream = ANY(%(streams)s) AND lease = %(lease)s
            FOR UPDATE SKIP LOCKED
        ))
        """,
        vars(alike[0]) | {"streams": [job.stream for job in alike]},
    )


def complete(connection: Connection, *alike: Job) -> None:
    """Call in the transaction that holds their effects. One that was asked for again stays."""
    streams = [job.stream for job in alike]
    held = connection.execute(
        "SELECT stream, requests FROM jobs"
        " WHERE kind = %s AND stream = ANY(%s) AND lease = %s ORDER BY stream FOR UPDATE",
        (alike[0].kind, streams, alike[0].lease),
    ).fetchall()
    if len(held) < len(alike):
        raise LeaseLost(f"{alike[0].kind} on {', '.join(streams)}")
    as_claimed = {(job.stream, job.requests) for job in alike}
    done = [row[0] for row in held if row in as_claimed]
    for change, chosen in (
        ("DELETE FROM jobs", done),
        ("UPDATE jobs SET lease = NULL, leased_until = 0, error = NULL", {*streams} - {*done}),
    ):
        if chosen:
            connection.execute(
                f"{change} WHERE kind = %s AND stream = ANY(%s)", (alike[0].kind, list(chosen))
            )


def fail(connection: Connection, job: Job, error: str) -> None:
    """Put the job back, to be tried again after a wait that doubles each time."""
    connection.execute(
        "UPDATE jobs SET lease = NULL, leased_until = 0, error = %(error)s,"
        f" due = now_ms() + {_BACKOFF} WHERE {_HELD}",
        vars(job) | {"error": error.replace("\0", "").encode(errors="replace").decode()},
    )


def put_back(connection: Connection, job: Job) -> None:
    """For a failure that is not the job's own: the wait is short, however often it has failed."""
    connection.execute(
        "UPDATE jobs SET lease = NULL, leased_until = 0, attempts = 1, due = now_ms() + 1000"
        f" WHERE {_HELD}",
        vars(job),
    )


def waiting(connection: Connection, queue: str, most: int) -> int:
    """How many jobs could be claimed now, counting no further than `most`."""
    found = connection.execute(
        f"""
        SELECT least(count(*), %(most)s) FROM {_BY_PRIORITY}, LATERAL (
            SELECT FROM jobs WHERE queue = %(queue)s AND priority = wanted AND {_CLAIMABLE}
            ORDER BY due LIMIT %(most)s
        ) AS claimable
        """,
        {"queue": queue, "most": most},
    )
    return int(one(found)[0])


@dataclass(frozen=True)
class Load:
    priority: int
    # How often the job has been begun, this time included.
    attempts: int
    # Jobs at least as urgent, in its queue, that no worker has taken.
    waiting: int
    # Since it became due.
    waited_ms: int


def load_around(connection: Connection, kind: str, stream: str, most: int) -> Load:
    """For the job that is running, counting no further than `most`."""
    row = connection.execute(
        f"""
        SELECT priority, attempts, (
            SELECT count(*) FROM (
                SELECT FROM jobs WHERE queue = mine.queue AND {_CLAIMABLE}
                AND priority <= mine.priority LIMIT %s
            ) AS others
        ), now_ms() - due FROM jobs AS mine WHERE kind = %s AND stream = %s
        """,
        (most, kind, stream),
    ).fetchone()
    return Load(*row) if row else Load(0, 1, 0, 0)


def has_more_urgent(connection: Connection, queue: str, priority: int) -> bool:
    found = connection.execute(
        f"SELECT EXISTS (SELECT FROM jobs WHERE queue = %s AND {_CLAIMABLE} AND priority < %s)",
        (queue, priority),
    )
    return bool(one(found)[0])


def streams_awaiting(kind: str, prefix: str) -> str:
    """SQL, lent to other queries: the streams with this prefix that have a job of this kind."""
    query = sql.SQL("SELECT stream FROM jobs WHERE kind = {} AND starts_with(stream, {})")
    return query.format(kind, prefix).as_string()


def in_range(connection: Connection, after: str, until: str) -> set[tuple[str, str]]:
    """The kind and stream of each job for one of the store's ranges."""
    query = "SELECT kind, stream FROM jobs WHERE stream > %s AND stream <= %s"
    return set(connection.execute(query, (after, until)).fetchall())


def cancel_for(connection: Connection, stream: str) -> None:
    connection.execute("DELETE FROM jobs WHERE stream = %s", (stream,))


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
