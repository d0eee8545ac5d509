"""Auditing one range of the store: every stream judged again, and held against its projection."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from wyps._events import fair_bag, jobs, search, store
from wyps._events.connection import Connection
from wyps._events.event import Event, Head
from wyps._services.audit import judging, series
from wyps._services.audit.findings import Fault, require
from wyps._services.audit.source import StoreSource
from wyps._services.competitions.series import counting
from wyps._services.competitions.series.state import Series
from wyps._services.core.job_kinds import JobKind
from wyps._services.core.projection import Document, Projection, as_stored
from wyps._services.core.streams import Replayed
from wyps._services.games import seeds
from wyps._services.games.state import GAMES, Game
from wyps._services.projections.commands import PROJECTIONS, projection_of
from wyps._services.ratings.state import RATINGS


@dataclass
class Tally:
    streams: int = 0
    events: int = 0
    # Each names what is bad, and says why.
    faults: list[tuple[str, str]] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def audit_range(connection: Connection, after: str, until: str) -> Tally:
    """Within one snapshot, so the platform can go on running."""
    tally, audit = Tally(), _Range(connection, after, until)
    rows = {
        (projection.table, stream): row
        for projection in PROJECTIONS.values()
        for stream, row in projection.stored(connection, after, until).items()
    }
    side_rows = {
        (table.name, stream): row
        for projection in PROJECTIONS.values()
        for table in projection.side_tables
        for stream, row in table.stored(connection, after, until).items()
    }
    for stream, events in store.read_range(connection, after, until):
        tally.streams += 1
        try:
            projection = projection_of(stream)
            row = rows.pop((projection.table, stream), None)
            kept = [side_rows.pop((t.name, stream), frozenset()) for t in projection.side_tables]
            replayed = audit.judged(stream, events)
            tally.events += replayed.head.version
            audit.compare(projection, replayed, row)
            for side, stored in zip(projection.side_tables, kept, strict=True):
                is_right = stored == side.due(replayed.state)
                require(is_right, f"its rows in the table {side.name} differ from a fresh replay")
        except judging.FAULTS as fault:
            tally.faults.append((stream, str(fault)))
    for table, stream in (*rows, *side_rows):
        tally.faults.append((stream, f"it has a row in the table {table}, but no such events"))
    for stream, version in search.dangling(connection, RATINGS.name, "game", after, until):
        tally.faults.append((stream, f"event {version} rates a game that is missing"))
    return tally


class _Range(StoreSource):
    """It adds the checks that need the database: of secret seeds, and of projections."""

    def __init__(self, connection: Connection, after: str, until: str) -> None:
        super().__init__(connection)
        self._jobs = jobs.in_range(connection, after, until)
        streams = store.streams(connection, after, until)
        ids = [GAMES.id_of(stream) for stream in streams if stream.startswith(GAMES.stream(""))]
        self._rated = search.by_field(connection, RATINGS.name, "game", ids)
        self._seeds = seeds.stored(connection, ids)

    def rating_events(self, game: str) -> Sequence[Event]:
        return self._rated.get(game, ())

    def judged(self, stream: str, events: Iterator[Event]) -> Replayed[Any]:
        replayed = judging.judged(self, stream, events, self._is_rating_due)
        game = replayed.state
        if isinstance(game, Game) and game.status == "playing" and not game.over_the_board:
            is_kept = fair_bag.commitment(self._seeds.get(game.id, b"")) == game.commitment
            require(is_kept, "its secret seed is not the one that it committed to")
        if isinstance(replayed.state, Series):
            waiting = counting.awaiting_a_count(self._connection)
            for id in series.outdated(replayed.state, series.Tournaments(series.reader(self))):
                require(waiting & replayed.state.parts_of(id), series.not_counted(id))
        return replayed

    def _is_rating_due(self, stream: str) -> bool:
        return (JobKind.RATE_GAME.kind, stream) in self._jobs

    def compare(
        self, projection: Projection[Any], replayed: Replayed[Any], row: Document | None
    ) -> None:
        stream, table = replayed.head.stream, projection.table
        if row and row["shape"] != projection.shape:
            # Never served, and a projections worker replaces it.
            return
        version = row["version"] if row else 0
        if 0 <= version < replayed.head.version and (JobKind.PROJECT.kind, stream) in self._jobs:
            # A worker is about to catch up, so the row need only be right for its own version.
            events = islice(store.read(self._connection, Head(stream)), version)
            if (then := projection.kind.fold(self._connection, events)) is None:
                return
            replayed = then
        if row is None:
            raise Fault(f"its row in the table {table} is missing")
        if version != replayed.head.version:
            raise Fault(
                f"its row in the table {table} is at version {version}, "
                f"but its events end at {replayed.head.version}"
            )
        fresh = as_stored(projection.row(replayed))
        if wrong := [name for name, value in fresh.items() if row[name] != value]:
            raise Fault(
                f"its row in the table {table} differs from a fresh replay, in {', '.join(wrong)}"
            )
