"""Bringing one stream's projection up to date, and rebuilding them all from the log."""

from collections.abc import Iterator
from typing import Any

from events import jobs, store
from events.connection import Connection
from services.core.backend import Transaction
from services.core.projection import Projection
from services.core.streams import UnknownEvent
from services.core.work import WHEN_IDLE, Work
from services.games import projection as games
from services.leagues import projection as leagues
from services.ratings import projection as ratings
from services.tournaments import projection as tournaments
from services.vacations import projection as vacations

_ALL: tuple[Projection[Any], ...] = (
    games.PROJECTION,
    leagues.PROJECTION,
    ratings.PROJECTION,
    tournaments.PROJECTION,
    vacations.PROJECTION,
)
PROJECTIONS = {projection.kind.name: projection for projection in _ALL}

BATCH = 100
REBUILD_KINDS = (Work.REBUILD.kind, Work.REBUILD_ONE.kind)

_AFTER_EVERY_STREAM = "\U0010ffff"


def project(transaction: Transaction, stream: str) -> None:
    transaction.changes[stream] = _write(transaction.connection, stream, afresh=False)


def ask_for_rebuild(connection: Connection) -> int:
    """Ask for a job for each range of streams, and say how many. The sweeper wakes the workers."""
    requests = [
        jobs.Request(Work.REBUILD.kind, Work.REBUILD.queue, f"{after} {until}", 0, WHEN_IDLE, 0)
        for after, until in _ranges(connection)
    ]
    jobs.enqueue(connection, requests)
    return len(requests)


def rebuild(transaction: Transaction, bounds: str) -> None:
    """Replace every row in a range, whatever version it claims, and remove those with no stream."""
    connection = transaction.connection
    after, until = bounds.split(" ")
    for stream in store.streams(connection, after, until, limit=None):
        try:
            _write(connection, stream, afresh=True)
        except (store.BrokenChain, UnknownEvent, ValueError):
            # Left to a job of its own, which fails where it can be seen and holds up no other.
            transaction.ask(Work.REBUILD_ONE, stream, priority=WHEN_IDLE)
    for projection in PROJECTIONS.values():
        projection.remove_orphans(connection, after, until)


def rebuild_one(transaction: Transaction, stream: str) -> None:
    _write(transaction.connection, stream, afresh=True)


def _ranges(connection: Connection) -> Iterator[tuple[str, str]]:
    after = ""
    while len(batch := store.streams(connection, after, _AFTER_EVERY_STREAM, BATCH)) == BATCH:
        yield after, batch[-1]
        after = batch[-1]
    yield after, _AFTER_EVERY_STREAM


def _write(connection: Connection, stream: str, *, afresh: bool) -> int:
    projection = PROJECTIONS.get(stream.partition("/")[0])
    if projection is None:
        raise UnknownEvent(f"{stream} is of a kind that this release does not know")
    # Taken before reading, so that an older replay can never overwrite a newer one.
    store.lock(connection, f"projection of {stream}")
    replayed = projection.kind.find(connection, projection.kind.id_of(stream), afresh=afresh)
    if replayed is None:
        return 0
    projection.write(connection, replayed)
    return replayed.head.version
