"""Finding out whether a move could be stored, without waiting for one to fail.

The heartbeat cannot tell. It rewrites one row in place, which works even on a full disk.
"""

import time
from contextlib import suppress

from psycopg.errors import ConfigurationLimitExceeded

from wyps._events import jobs, store
from wyps._events.connection import Connection
from wyps._events.event import Event, Head, NewEvent
from wyps._services.core import outages
from wyps._services.core.backend import Backend
from wyps._services.core.ids import new_id
from wyps._services.core.job_kinds import USUAL, JobKind

REHEARSE_SECONDS = 0.5


def rehearse(backend: Backend) -> None:
    """Through the pool that moves use. A failure counts as an outage."""
    with outages.storing(time.monotonic()), backend.connection() as connection:
        try_to_store(connection)
        outages.note_that_storage_works()


def try_to_store(connection: Connection) -> None:
    """Raises as a move would, and keeps nothing."""
    is_in_doubt = outages.is_blocked()
    # After a rollback psycopg drops the connection's prepared statements, which moves rely on.
    with connection.transaction(force_rollback=is_in_doubt):
        connection.execute("SET LOCAL lock_timeout = '5s'; SET LOCAL work_mem = '64kB'")
        if is_in_doubt:
            _store_an_event(connection)
        else:
            # Rows that are rolled back leave litter, so they are for when there is doubt.
            store.insert_nothing(connection)
        _take_disk_space(connection)


def _store_an_event(connection: Connection) -> None:
    stream, work = f"rehearsal/{new_id()}", JobKind.PROJECT
    event = Event.after(Head(stream), NewEvent("rehearsal", 1, {}), 0)
    request = jobs.Request(work.kind, work.queue, stream, 1, USUAL, 0)
    store.insert(connection, event, along_with=jobs.enqueuing([request], None))


def _take_disk_space(connection: Connection) -> None:
    """These rows outgrow `work_mem`, so Postgres puts them in a file for a moment."""
    # An operator may have forbidden such files, which stops no move.
    with suppress(ConfigurationLimitExceeded):
        connection.execute("SELECT count(*) FROM generate_series(1, 3000)")
