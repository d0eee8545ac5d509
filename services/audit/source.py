"""Where streams are read from to be judged or exported: the store, or a monitor's mirror."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Protocol

import msgspec

from wyps._events import search, store
from wyps._events.connection import Connection
from wyps._events.event import Event, Head
from wyps._services.audit.chains import until_broken
from wyps._services.core.streams import UnknownEvent
from wyps._services.games.events import GameCreated
from wyps._services.games.past import Step
from wyps._services.games.state import GAMES
from wyps._services.lexicons import cache
from wyps._services.ratings.state import RATINGS


class Source(Protocol):
    """All of it is as of one moment."""

    def events(self, stream: str) -> Iterator[Event]:
        """From the first, with their chain checked. Empty if there is no such stream."""

    def rating_events(self, game: str) -> Sequence[Event]:
        """Those that name this game, by version."""

    def fetch_lexicon(self, digest: str) -> None:
        """Put that word list in this process's cache, if it is there."""


class StoreSource:
    """Use it within a snapshot."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def events(self, stream: str) -> Iterator[Event]:
        return store.read(self._connection, Head(stream))

    def rating_events(self, game: str) -> Sequence[Event]:
        return search.by_field(self._connection, RATINGS.name, "game", [game])[game]

    def fetch_lexicon(self, digest: str) -> None:
        cache.fetch(self._connection, digest)


def with_lexicon(source: Source, events: Iterable[Event]) -> Iterator[Event]:
    """A game's events, once its word list is at hand."""
    intact, breakage = until_broken(events)
    for first in intact[:1]:
        with suppress(msgspec.ValidationError, UnknownEvent):
            if isinstance(created := GAMES.fact(first), GameCreated):
                source.fetch_lexicon(created.lexicon)
    yield from intact
    if breakage:
        raise breakage


def steps_of(source: Source, game: str) -> list[Step]:
    """Replayed, and not judged. Empty if there is no such game."""
    events = with_lexicon(source, source.events(GAMES.stream(game)))
    return [Step(*step) for step in GAMES.replay(events)]
