"""Streams of typed facts, and the state that replaying them gives."""

from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import msgspec

from events import store
from events.connection import Connection
from events.event import Event, Head, NewEvent
from services.core.backend import Transaction
from services.core.refusals import NotFound
from services.core.work import Work

State = TypeVar("State")
Fact = TypeVar("Fact")

FORMAT = 1

_REMEMBERED_STREAMS = 2048


class UnknownEvent(Exception):
    pass


@dataclass(frozen=True)
class Replayed(Generic[State]):
    head: Head
    state: State


class StreamKind(Generic[State, Fact]):
    """`begin` makes the state from a stream's first fact, and `evolve` folds in each later one."""

    def __init__(
        self,
        name: str,
        facts: Mapping[str, type[Fact]],
        begin: Callable[[str, Fact, int], State],
        evolve: Callable[[State, Fact, int], State],
    ) -> None:
        self.name = name
        self._classes = facts
        self._types = {cls: event_type for event_type, cls in facts.items()}
        self._begin = begin
        self._evolve = evolve
        self._remembered: OrderedDict[str, Replayed[State]] = OrderedDict()

    def stream(self, id: str) -> str:
        return f"{self.name}/{id}"

    def id_of(self, stream: str) -> str:
        return stream.removeprefix(f"{self.name}/")

    def missing(self, id: str) -> NotFound:
        return NotFound(f"there is no {self.name} {id[:40]!r}")

    def fact(self, event: Event) -> Fact:
        if event.type not in self._classes or event.format != FORMAT:
            raise UnknownEvent(
                f"event {event.version} of {event.stream} is a {event.type} in format "
                f"{event.format}, which this release does not know"
            )
        return msgspec.convert(event.body, self._classes[event.type])

    def _fold(self, before: Replayed[State] | None, event: Event, fact: Fact) -> Replayed[State]:
        if before is None:
            return Replayed(event.head, self._begin(self.id_of(event.stream), fact, event.time))
        return Replayed(event.head, self._evolve(before.state, fact, event.time))

    def history(
        self, connection: Connection, id: str, known: Replayed[State] | None = None
    ) -> Iterator[Replayed[State]]:
        """The state after each event, from the start or from what is known already."""
        return (replayed for _, _, replayed in self.steps(connection, id, known))

    def steps(
        self, connection: Connection, id: str, known: Replayed[State] | None = None
    ) -> Iterator[tuple[Event, Fact, Replayed[State]]]:
        for event in store.read(connection, known.head if known else Head(self.stream(id))):
            fact = self.fact(event)
            known = self._fold(known, event, fact)
            yield event, fact, known

    def find(
        self, connection: Connection, id: str, *, afresh: bool = False
    ) -> Replayed[State] | None:
        """Replay the stream: unless `afresh`, only the part that this process has not yet seen."""
        latest = self._remembered.get(id)
        # What was remembered may have been rolled back since.
        if latest and (afresh or not store.holds(connection, latest.head)):
            latest = None
        for later in self.history(connection, id, latest):
            latest = later
        if latest and not afresh:
            self._remember(id, latest)
        return latest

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
        new = [NewEvent(self._types[type(fact)], FORMAT, _body(fact)) for fact in facts]
        after = before
        # Folding before the commit means that a fact which cannot be replayed is never stored.
        for event in store.append(transaction.connection, transaction.now, {head: new}):
            after = self._fold(after, event, self.fact(event))
        if after is None:
            raise ValueError(f"{head.stream} cannot begin without a fact")
        if facts:
            transaction.ask(Work.PROJECT, head.stream, after.head.version)
            self._remember(id, after)
        return after

    def _remember(self, id: str, latest: Replayed[State]) -> None:
        self._remembered.pop(id, None)
        self._remembered[id] = latest
        while len(self._remembered) > _REMEMBERED_STREAMS:
            self._remembered.popitem(last=False)


def _body(fact: object) -> dict[str, Any]:
    body: dict[str, Any] = msgspec.to_builtins(fact)
    return body
