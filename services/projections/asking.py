"""Asking for a rebuild. Apart from the rest, so that the command starts quickly."""

from events import jobs, store
from events.connection import Connection
from services.core.work import WHEN_IDLE, Work

BATCH = 250
REBUILD_KINDS = (Work.REBUILD.kind, Work.REBUILD_ONE.kind)


def ask_for_rebuild(connection: Connection) -> int:
    """Ask for a job for each range of streams, and say how many. The sweeper wakes the workers."""
    requests = [
        jobs.Request(Work.REBUILD.kind, Work.REBUILD.queue, f"{after} {until}", 0, WHEN_IDLE, 0)
        for after, until in store.ranges(connection, BATCH)
    ]
    jobs.enqueue(connection, requests)
    return len(requests)
