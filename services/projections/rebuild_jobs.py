"""Asking for a rebuild. Apart from the rest, so that the command starts quickly."""

from wyps._events import jobs, store
from wyps._events.connection import Connection
from wyps._services.core.job_kinds import WHEN_IDLE, JobKind

BATCH = 250
REBUILD_KINDS = (JobKind.REBUILD.kind, JobKind.REBUILD_ONE.kind)


def enqueue_rebuild(connection: Connection) -> int:
    """Ask for a job for each range of streams, and say how many. The sweeper wakes the workers."""
    requests = [
        jobs.Request(
            JobKind.REBUILD.kind, JobKind.REBUILD.queue, f"{after} {until}", 0, WHEN_IDLE, 0
        )
        for after, until in store.ranges(connection, BATCH)
    ]
    jobs.enqueue(connection, requests)
    return len(requests)
