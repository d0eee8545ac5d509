"""Bringing one stream's projection up to date, and rebuilding them all from the log."""

from collections import defaultdict
from typing import Any

from events import store
from events.connection import Connection
from services.core.backend import Transaction
from services.core.projection import Document, Projection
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


def project(transaction: Transaction, stream: str) -> None:
    transaction.changes[stream] = _write(transaction.connection, stream, afresh=False)


def rebuild(transaction: Transaction, bounds: str) -> None:
    """Replace every row in a range, whatever version it claims, and remove those with no stream."""
    connection = transaction.connection
    after, until = bounds.split(" ")
    locked = set(store.streams(connection, after, until))
    store.lock(connection, *map(_lock_on, locked))
    rows: dict[str, list[Document]] = defaultdict(list)
    for stream, events in store.read_range(connection, after, until):
        # A stream that began a moment ago has its own job.
        if stream not in locked:
            continue
        try:
            projection = projection_of(stream)
            if replayed := projection.kind.fold(connection, events):
                rows[projection.table].append(projection.row(replayed))
        except (store.BrokenChain, UnknownEvent, ValueError, LookupError):
            # Left to a job of its own, which fails where it can be seen and holds up no other.
            transaction.ask(Work.REBUILD_ONE, stream, priority=WHEN_IDLE)
    for projection in PROJECTIONS.values():
        projection.write(connection, rows[projection.table])
        projection.remove_orphans(connection, after, until)


def rebuild_one(transaction: Transaction, stream: str) -> None:
    _write(transaction.connection, stream, afresh=True)


def projection_of(stream: str) -> Projection[Any]:
    if projection := PROJECTIONS.get(stream.partition("/")[0]):
        return projection
    raise UnknownEvent(f"{stream} is of a kind that this release does not know")


def _lock_on(stream: str) -> str:
    """Taken before reading, so that an older replay can never overwrite a newer one."""
    return f"projection of {stream}"


def _write(connection: Connection, stream: str, *, afresh: bool) -> int:
    projection = projection_of(stream)
    store.lock(connection, _lock_on(stream))
    replayed = projection.kind.find(connection, projection.kind.id_of(stream), afresh=afresh)
    if replayed is None:
        return 0
    projection.write(connection, [projection.row(replayed)])
    return replayed.head.version
