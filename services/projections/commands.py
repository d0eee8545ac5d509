"""Bringing one stream's projection up to date, and rebuilding them all from the log."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from wyps._events import store
from wyps._events.connection import Connection
from wyps._services.clubs import projection as clubs
from wyps._services.competitions.leagues import projection as leagues
from wyps._services.competitions.series import projection as series
from wyps._services.competitions.tournaments import projection as tournaments
from wyps._services.core.backend import Transaction
from wyps._services.core.job_kinds import WHEN_IDLE, JobKind
from wyps._services.core.projection import Document, Projection
from wyps._services.core.streams import UnknownEvent
from wyps._services.games import projection as games
from wyps._services.games.vacations import projection as vacations
from wyps._services.projections.rebuild_jobs import enqueue_rebuild
from wyps._services.ratings import projection as ratings

_ALL: tuple[Projection[Any], ...] = (
    clubs.PROJECTION,
    games.PROJECTION,
    leagues.PROJECTION,
    ratings.PROJECTION,
    series.PROJECTION,
    tournaments.PROJECTION,
    vacations.PROJECTION,
)
PROJECTIONS = {projection.kind.name: projection for projection in _ALL}


def project(transaction: Transaction, stream: str) -> None:
    project_all(transaction, [stream])


def project_all(transaction: Transaction, streams: Sequence[str]) -> None:
    connection = transaction.begin()
    store.lock(connection, *map(_lock_on, streams))
    for _, alike in groupby(sorted(streams), lambda stream: stream.partition("/")[0]):
        names = list(alike)
        projection = projection_of(names[0])
        found = projection.kind.find_all(connection, map(projection.kind.id_of, names)).values()
        projection.write(connection, [*map(projection.row, found)])


def rebuild(transaction: Transaction, bounds: str) -> None:
    """Replace every row in a range, whatever version it claims, and remove those with no stream."""
    connection = transaction.begin()
    after, until = bounds.split(" ")
    locked = set(store.streams(connection, after, until))
    store.lock(connection, *map(_lock_on, locked))
    rows: dict[str, list[Document]] = defaultdict(list)
    side_tables = [table for projection in PROJECTIONS.values() for table in projection.side_tables]
    unmatched = {table.name: table.stored(connection, after, until) for table in side_tables}
    wrong: dict[str, list[str]] = defaultdict(list)
    for stream, events in store.read_range(connection, after, until):
        stored = {name: kept.pop(stream, frozenset()) for name, kept in unmatched.items()}
        # A stream that began a moment ago has its own job.
        if stream not in locked:
            continue
        try:
            projection = projection_of(stream)
            if replayed := projection.kind.fold(connection, events):
                rows[projection.table].append(projection.row(replayed))
                for table in projection.side_tables:
                    if table.due(replayed.state) != stored[table.name]:
                        wrong[table.name].append(stream)
        except (store.BrokenChain, UnknownEvent, ValueError, LookupError):
            # Left to a job of its own, which fails where it can be seen and holds up no other.
            transaction.enqueue(JobKind.REBUILD_ONE, stream, priority=WHEN_IDLE)
    for projection in PROJECTIONS.values():
        projection.write(connection, rows[projection.table])
        projection.remove_orphans(connection, after, until)
    for table in side_tables:
        for stream in sorted((*wrong[table.name], *unmatched[table.name])):
            table.mend(connection, stream)


def rebuild_if_reshaped(connection: Connection) -> None:
    """Each projections worker calls this as it starts, so an upgrade needs no step by hand."""
    if any(projection.has_other_shapes(connection) for projection in PROJECTIONS.values()):
        enqueue_rebuild(connection)


def rebuild_one(transaction: Transaction, stream: str) -> None:
    connection, projection = transaction.begin(), projection_of(stream)
    store.lock(connection, _lock_on(stream))
    if replayed := projection.kind.find(connection, projection.kind.id_of(stream), afresh=True):
        projection.write(connection, [projection.row(replayed)])
    for table in projection.side_tables:
        table.mend(connection, stream)


def projection_of(stream: str) -> Projection[Any]:
    if projection := PROJECTIONS.get(stream.partition("/")[0]):
        return projection
    raise UnknownEvent(f"{stream} is of a kind that this release does not know")


def _lock_on(stream: str) -> str:
    """Taken before reading, so that an older replay can never overwrite a newer one."""
    return f"projection of {stream}"
