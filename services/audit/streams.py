"""Auditing one range of the store: every stream judged again, and held against its projection."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import msgspec

from wyps._events import fair_bag, jobs, search, store
from wyps._events.connection import Connection
from wyps._events.event import Event, Head
from wyps._services.audit import games, leagues, ratings, tournaments
from wyps._services.audit.chains import in_time_order, until_broken
from wyps._services.audit.findings import CannotCheck, Fault, require
from wyps._services.audit.tournaments import Played, Proceedings
from wyps._services.competitions.tournaments.state import TOURNAMENTS
from wyps._services.core.job_kinds import JobKind
from wyps._services.core.projection import Document, Projection, as_stored
from wyps._services.core.refusals import NotFound
from wyps._services.core.streams import Replayed, UnknownEvent
from wyps._services.games import past, seeds
from wyps._services.games.state import GAMES, Game, fetch_lexicon
from wyps._services.projections.commands import PROJECTIONS, projection_of
from wyps._services.ratings.state import RATINGS

_FAULTS = (Fault, CannotCheck, store.BrokenChain, UnknownEvent, ValueError, LookupError)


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
            replayed = audit.judged(projection, stream, events)
            tally.events += replayed.head.version
            audit.compare(projection, replayed, row)
            for side, stored in zip(projection.side_tables, kept, strict=True):
                is_right = stored == side.due(replayed.state)
                require(is_right, f"its rows in the table {side.name} differ from a fresh replay")
        except _FAULTS as fault:
            tally.faults.append((stream, str(fault)))
    for table, stream in (*rows, *side_rows):
        tally.faults.append((stream, f"it has a row in the table {table}, but no such events"))
    for stream, version in search.dangling(connection, RATINGS.name, "game", after, until):
        tally.faults.append((stream, f"event {version} rates a game that is missing"))
    return tally


class _Range:
    def __init__(self, connection: Connection, after: str, until: str) -> None:
        self._connection = connection
        self._jobs = jobs.in_range(connection, after, until)
        streams = store.streams(connection, after, until)
        ids = [GAMES.id_of(stream) for stream in streams if stream.startswith(GAMES.stream(""))]
        self._rated = search.by_field(connection, RATINGS.name, "game", ids)
        self._seeds = seeds.stored(connection, ids)

    def judged(
        self, projection: Projection[Any], stream: str, events: Iterator[Event]
    ) -> Replayed[Any]:
        match projection.kind.name:
            case "game":
                return self._game(stream, events)
            case "tournament":
                cup = tournaments.judged(events, self._played)
                return Replayed(cup.head, cup.state)
            case "league":
                league = leagues.judged(events, self._division)
                return Replayed(league.head, league.state)
            case "rating":
                events = ratings.continuous(events)
        replayed = projection.kind.fold(self._connection, in_time_order(events))
        assert replayed is not None
        return replayed

    def _game(self, stream: str, events: Iterator[Event]) -> Replayed[Game]:
        last = games.judged(self._with_lexicon(events))[-1]
        game = last.after
        if game.status == "playing" and not game.over_the_board:
            is_kept = fair_bag.commitment(self._seeds.get(game.id, b"")) == game.commitment
            require(is_kept, "its secret seed is not the one that it committed to")
        is_due = (JobKind.RATE_GAME.kind, stream) in self._jobs
        ratings.judge(game, self._rated.get(game.id, ()), is_due=is_due)
        return Replayed(last.event.head, game)

    def _with_lexicon(self, events: Iterator[Event]) -> Iterator[Event]:
        intact, breakage = until_broken(events)
        for first in intact[:1]:
            with suppress(msgspec.ValidationError, UnknownEvent):
                fetch_lexicon(self._connection, GAMES.fact(first))
        yield from intact
        if breakage:
            raise breakage

    def _played(self, id: str) -> Played | None:
        # Only replayed here: each game is judged in its own range.
        try:
            return Played.from_steps(past.steps_of(self._connection, id))
        except NotFound:
            return None

    def _division(self, id: str) -> Proceedings | None:
        stream = TOURNAMENTS.stream(id)
        if not store.versions(self._connection, [stream])[stream]:
            return None
        return tournaments.judged(store.read(self._connection, Head(stream)), self._played)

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
