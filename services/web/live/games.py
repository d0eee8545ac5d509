"""A game as a topic: one frame for each version, from one replay that all its watchers share."""

import logging
import threading
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

from psycopg import OperationalError

from wyps._events import store
from wyps._events.connection import Connection
from wyps._events.event import Event, Head
from wyps._services.core.backend import Backend
from wyps._services.core.streams import Replayed
from wyps._services.games import queries
from wyps._services.games.state import GAMES, Game
from wyps._services.players import queries as players
from wyps._services.web.live.hub import Topic
from wyps._services.web.live.streams import EventStream
from wyps._services.web.schemas.games import as_json

_POLL_SECONDS = 0.5
# Few enough that folding them holds up no move for long.
_READ_TOGETHER = 32

log = logging.getLogger(__name__)


def follow(stream: EventStream, id: str, last_seen: int | None) -> None:
    """Each version after `last_seen`, or else from the game as it stands, until it is over."""
    topic = stream.subscribe(GameTopic, GAMES.stream(id))
    topic.catch_up()
    if not (latest := topic.version):
        raise GAMES.missing(id)
    seen = last_seen if last_seen is not None and last_seen <= latest else latest - 1
    stream.carry(_Reader(topic, seen))


def follow_latest(stream: EventStream, id: str, seen: int) -> None:
    """For a page, which needs only the newest version. The hub's next poll reads the game."""
    stream.carry(_LatestReader(stream.subscribe(GameTopic, GAMES.stream(id)), seen))


class GameTopic(Topic):
    def __init__(self, backend: Backend, name: str) -> None:
        super().__init__(backend, name)
        # The first version is at index 0.
        self._states: list[Replayed[Game]] = []
        self._names: dict[str, str] = {}
        self._frames: dict[int, str] = {}
        # When the last look at the log that succeeded began.
        self._fresh_as_of = 0.0
        self._reading = threading.Lock()

    @property
    def version(self) -> int:
        return len(self._states)

    @property
    def is_over(self) -> bool:
        return bool(self._states) and self._states[-1].state.is_over

    def frame(self, version: int) -> str:
        if version not in self._frames:
            game = queries.view_with_names(self._states[version - 1], self._names)
            self._frames[version] = f"id: {version}\ndata: {as_json(game)}\n\n"
        return self._frames[version]

    @classmethod
    def poll(cls, backend: Backend, topics: Sequence[Self]) -> float:
        with backend.connection() as connection:
            versions = store.versions(connection, [topic.name for topic in topics])
        cls.hear(backend, {topic: versions.get(topic.name, 0) for topic in topics})
        return _POLL_SECONDS

    @classmethod
    def hear(cls, backend: Backend, versions: Mapping[Self, int]) -> None:
        behind = [topic for topic, version in versions.items() if version > topic.version]
        for start in range(0, len(behind), _READ_TOGETHER):
            cls._read_forgivingly(backend, behind[start : start + _READ_TOGETHER])

    @classmethod
    def _read_forgivingly(cls, backend: Backend, topics: Sequence[Self]) -> None:
        try:
            cls._read(backend, topics)
        except Exception as error:
            if len(topics) == 1 or isinstance(error, OperationalError):
                log.warning("could not follow %s, and will try again: %s", topics[0].name, error)
                return
            # One game that cannot be read must not hold up the others.
            for topic in topics:
                cls._read_forgivingly(backend, [topic])

    def catch_up(self) -> None:
        asked = time.monotonic()
        with self._reading:
            # One look serves a whole crowd that arrives together.
            if self._fresh_as_of < asked:
                began = time.monotonic()
                self._read(self.backend, [self])
                self._fresh_as_of = began

    @classmethod
    def _read(cls, backend: Backend, topics: Sequence[Self]) -> None:
        """Two queries, however many games there are."""
        known = {topic: topic._states[-1:] for topic in topics}  # noqa: SLF001
        heads = [last[0].head if last else Head(topic.name) for topic, last in known.items()]
        with backend.connection() as connection:
            tails = store.read_on(connection, heads)
            for topic, states in known.items():
                _fold_each(connection, states, tails.get(topic.name, ()))
            seats = {topic: _players_of(states) for topic, states in known.items()}
            names = players.names_of(connection, (id for ids in seats.values() for id in ids))
        for topic, states in known.items():
            topic.take(states, {id: names[id] for id in seats[topic] if id in names})

    def take(self, states: Sequence[Replayed[Game]], names: dict[str, str]) -> None:
        """Another reading may have brought some of these states meanwhile."""
        if not states or states[-1].head.version < self.version:
            return
        if names != self._names:
            self._names, self._frames = names, {}
        if later := [state for state in states if state.head.version > self.version]:
            self._states += later
            self.wake_followers()


def _fold_each(
    connection: Connection, states: list[Replayed[Game]], events: Iterable[Event]
) -> None:
    for event in events:
        if state := GAMES.fold(connection, [event], states[-1] if states else None):
            states.append(state)


def _players_of(states: Sequence[Replayed[Game]]) -> list[str]:
    games = [replayed.state for replayed in states[-1:]]
    return [id for game in games for id in (game.black, game.white, game.terms.creator) if id]


@dataclass
class _Reader:
    KEEP_ALIVE_SECONDS: ClassVar[float] = 15

    topic: GameTopic
    seen: int

    @property
    def is_done(self) -> bool:
        return self.topic.is_over and self.seen >= self.topic.version

    def news(self) -> str:
        first, self.seen = self.seen + 1, self.topic.version
        return "".join(map(self.topic.frame, range(first, self.seen + 1)))


@dataclass
class _LatestReader:
    KEEP_ALIVE_SECONDS: ClassVar[float] = 10

    topic: GameTopic
    seen: int
    # A director may still rule on a game that is over.
    is_done: bool = False

    def news(self) -> str:
        if self.topic.version <= self.seen:
            return ""
        self.seen = self.topic.version
        return self.topic.frame(self.seen)
