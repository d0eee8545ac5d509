"""Streams of typed facts, and the state that replaying them gives."""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Generic, TypeVar

import msgspec

from wyps._events import store
from wyps._events.connection import Connection
from wyps._events.event import Event, Head, NewEvent
from wyps._services.core.backend import Transaction
from wyps._services.core.job_kinds import JobKind
from wyps._services.core.refusals import NotFound

State = TypeVar("State")
Fact = TypeVar("Fact")

# Makes the body of one format into that of the next.
Upgrade = Callable[[dict[str, Any]], dict[str, Any]]

_REMEMBERED_STREAMS = 2048


class UnknownEvent(Exception):
    pass


class Replayed(msgspec.Struct, Generic[State], frozen=True):
    head: Head
    state: State


class StreamKind(Generic[State, Fact]):
    """`begin` makes the state from a stream's first fact, and `evolve` folds in each later one.

    Both are pure. `fetch` first gets from the database whatever `begin` must have at hand.

    A type of event starts in format 1, and each of its `upgrades` adds a format. New events are
    written in the latest. An older one stays as it is in the log, and is upgraded in memory once
    its hash has been checked.
    """

    def __init__(
        self,
        name: str,
        facts: Mapping[str, type[Fact]],
        begin: Callable[[str, Fact, int], State],
        evolve: Callable[[State, Fact, int], State],
        fetch: Callable[[Connection, Fact], None] = lambda connection, fact: None,
        upgrades: Mapping[str, Sequence[Upgrade]] | None = None,
    ) -> None:
        self.name = name
        self.begin = begin
        self.evolve = evolve
        self._fetch = fetch
        self._decoders: dict[tuple[str, int], Callable[[msgspec.Raw], Fact]] = {}
        self._written_as: dict[type[Fact], tuple[str, int]] = {}
        for event_type, cls in facts.items():
            steps = (upgrades or {}).get(event_type, ())
            self._written_as[cls] = event_type, len(steps) + 1
            for done in range(len(steps) + 1):
                self._decoders[event_type, done + 1] = _decoder(cls, steps[done:])
        self._remembered: OrderedDict[str, Replayed[State]] = OrderedDict()

    def stream(self, id: str) -> str:
        return f"{self.name}/{id}"

    def id_of(self, stream: str) -> str:
        return stream.removeprefix(f"{self.name}/")

    def missing(self, id: str) -> NotFound:
        return NotFound(f"there is no {self.name} {id[:40]!r}")

    def fact(self, event: Event) -> Fact:
        if (decode := self._decoders.get((event.type, event.format))) is None:
            raise UnknownEvent(
                f"event {event.version} of {event.stream} is a {event.type} in format "
                f"{event.format}, which this release does not know"
            )
        return decode(event.raw_body)

    def new_event(self, fact: Fact) -> NewEvent:
        return NewEvent(*self._written_as[type(fact)], msgspec.to_builtins(fact))

    def fold(
        self, connection: Connection, events: Iterable[Event], known: Replayed[State] | None = None
    ) -> Replayed[State] | None:
        """The state after all these events, from the start or from what is known already."""
        state, event = known.state if known else None, None
        for event in events:
            state = self._after(connection, state, event, self.fact(event))
        return known if event is None or state is None else Replayed(event.head, state)

    def _after(
        self, connection: Connection, state: State | None, event: Event, fact: Fact
    ) -> State:
        if state is not None:
            return self.evolve(state, fact, event.time)
        self._fetch(connection, fact)
        return self.begin(self.id_of(event.stream), fact, event.time)

    def replay(self, events: Iterable[Event]) -> Iterator[tuple[Event, Fact, State]]:
        """From the first event, with no database: what `fetch` would get must be at hand."""
        state: State | None = None
        for event in events:
            fact = self.fact(event)
            if state is None:
                state = self.begin(self.id_of(event.stream), fact, event.time)
            else:
                state = self.evolve(state, fact, event.time)
            yield event, fact, state

    def history(
        self, connection: Connection, id: str, known: Replayed[State] | None = None
    ) -> Iterator[Replayed[State]]:
        """The state after each event, from the start or from what is known already."""
        return (replayed for _, _, replayed in self.steps(connection, id, known))

    def steps(
        self, connection: Connection, id: str, known: Replayed[State] | None = None
    ) -> Iterator[tuple[Event, Fact, Replayed[State]]]:
        state = known.state if known else None
        for event in self._events_after(connection, id, known):
            fact = self.fact(event)
            state = self._after(connection, state, event, fact)
            yield event, fact, Replayed(event.head, state)

    def _events_after(
        self, connection: Connection, id: str, known: Replayed[State] | None
    ) -> Iterator[Event]:
        return store.read(connection, known.head if known else Head(self.stream(id)))

    def find(
        self, connection: Connection, id: str, *, afresh: bool = False
    ) -> Replayed[State] | None:
        """Replay the stream: unless `afresh`, only the part that this process has not yet seen."""
        if afresh:
            return self.fold(connection, self._events_after(connection, id, None))
        return self.find_all(connection, [id]).get(id)

    def find_all(self, connection: Connection, ids: Iterable[str]) -> dict[str, Replayed[State]]:
        known = {id: self._remembered.get(id) for id in ids}
        heads = [seen.head if seen else Head(self.stream(id)) for id, seen in known.items()]
        tails, found = store.read_on(connection, heads), {}
        for id, seen in known.items():
            # What was remembered may have been rolled back since.
            if (tail := tails.get(self.stream(id))) is None:
                tail, seen = self._events_after(connection, id, None), None
            if latest := self.fold(connection, tail, seen):
                found[id] = latest
                self._remember(id, latest)
        return found

    def remembered(self, id: str) -> Replayed[State] | None:
        """As this process last saw it. The caller must check its head against the log."""
        return self._remembered.get(id)

    def load(self, connection: Connection, id: str) -> Replayed[State]:
        if found := self.find(connection, id):
            return found
        raise self.missing(id)

    def append(
        self,
        transaction: Transaction,
        id: str,
        before: Replayed[State] | None,
        facts: Sequence[Fact],
    ) -> Replayed[State]:
        """Store the facts after `before`, and ask for the stream to be projected."""
        head = before.head if before else Head(self.stream(id))
        events = store.following(head, [*map(self.new_event, facts)], transaction.now)
        # Folding before the commit means that a fact which cannot be replayed is never stored.
        after = self.fold(transaction.reader, events, before)
        transaction.store(events)
        if after is None:
            raise ValueError(f"{head.stream} cannot begin without a fact")
        if facts:
            transaction.enqueue(JobKind.PROJECT, head.stream, after.head.version)
            self._remember(id, after)
        return after

    def _remember(self, id: str, latest: Replayed[State]) -> None:
        self._remembered.pop(id, None)
        self._remembered[id] = latest
        while len(self._remembered) > _REMEMBERED_STREAMS:
            self._remembered.popitem(last=False)


def _decoder(cls: type[Fact], upgrades: Sequence[Upgrade]) -> Callable[[msgspec.Raw], Fact]:
    decode = msgspec.json.Decoder(cls).decode
    if not upgrades:
        return decode

    def upgraded(raw: msgspec.Raw) -> Fact:
        body = msgspec.json.decode(raw, type=dict[str, Any])
        for upgrade in upgrades:
            body = upgrade(body)
        return decode(msgspec.json.encode(body))

    return upgraded
