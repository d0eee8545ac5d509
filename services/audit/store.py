"""Auditing the whole store, a range of streams at a time, in several processes."""

import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from multiprocessing import get_context

import psycopg

from wyps._events import store
from wyps._events.connection import Connection
from wyps._services.audit import checkpoint_audit, tree_audit
from wyps._services.audit.checkpoint_audit import Evidence
from wyps._services.audit.streams import Tally, audit_range
from wyps._services.core import texts
from wyps._services.lexicons import cache

Part = Callable[[Connection], Tally]

_STREAMS_IN_A_RANGE = 200


def parts_of(url: str, evidence: Evidence) -> list[Part]:
    with psycopg.connect(url, autocommit=True, connect_timeout=5) as connection:
        ranges = list(store.ranges(connection, _STREAMS_IN_A_RANGE))
    return [
        partial(checkpoint_audit.audit, evidence=evidence),
        tree_audit.audit,
        _audit_what_events_hash,
        *(partial(audit_range, after=after, until=until) for after, until in ranges),
    ]


@contextmanager
def auditing(url: str, parts: list[Part], processes: int) -> Iterator[Iterator[Tally]]:
    """A tally for each part. Ctrl-C is for the caller alone, which then stops the others."""
    pool = ProcessPoolExecutor(
        min(processes, len(parts)),
        get_context("fork"),
        initializer=signal.signal,
        initargs=(signal.SIGINT, signal.SIG_IGN),
    )
    try:
        yield pool.map(partial(_in_a_snapshot, url), parts)
    finally:
        pool.shutdown(cancel_futures=True)


def _in_a_snapshot(url: str, part: Part) -> Tally:
    with psycopg.connect(url, autocommit=True) as connection, store.snapshot(connection):
        # Compiling a query would take longer than any of these runs.
        connection.execute("SET LOCAL jit = off")
        return part(connection)


def _audit_what_events_hash(connection: Connection) -> Tally:
    tally = Tally()
    tally.faults += [
        (f"text {digest}", "it has been altered") for digest in texts.altered(connection)
    ]
    tally.faults += [
        (f"word list {digest}", "it has been altered") for digest in cache.altered(connection)
    ]
    return tally
