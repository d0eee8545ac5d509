"""A game as a topic: one frame for each version, from one replay that all its watchers share."""

import logging
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

from wyps._events import store
from wyps._services.core.backend import Backend
from wyps._services.core.streams import Replayed
from wyps._services.games import queries
from wyps._services.games.state import GAMES, Game
from wyps._services.web.live.hub import Topic
from wyps._services.web.live.streams import EventStream
from wyps._services.web.schemas.games import as_json

_POLL_SECONDS = 0.5

log = logging.getLogger(__name__)


def follow(stream: EventStream, id: str, last_seen: int | None) -> None:
    """Each version after `last_seen`, or else from the game as it stands, until it is over."""
    topic = stream.subscribe(GameTopic, GAMES.stream(id))
    topic.catch_up()
    if not (latest := len(topic.frames)):
        raise GAMES.missing(id)
    seen = last_seen if last_seen is not None and last_seen <= latest else latest - 1
    stream.carry(_Reader(topic, seen))


class GameTopic(Topic):
    def __init__(self, backend: Backend, name: str) -> None:
        super().__init__(backend, name)
        # The first version is at index 0.
        self.frames: list[str] = []
        self.latest: Replayed[Game] | None = None
        # When the last look at the log that succeeded began.
        self._fresh_as_of = 0.0
        self._reading = threading.Lock()

    @classmethod
    def poll(cls, backend: Backend, topics: Sequence[Self]) -> float:
        with backend.connection() as connection:
            versions = store.versions(connection, [topic.name for topic in topics])
        for topic in topics:
            topic.hear(versions.get(topic.name, 0))
        return _POLL_SECONDS

    def hear(self, version: int) -> None:
        if version > len(self.frames):
            try:
                self.catch_up()
            except Exception as error:
                # One game that cannot be read must not hold up the others.
                log.warning("could not follow %s, and will try again: %s", self.name, error)

    def catch_up(self) -> None:
        asked = time.monotonic()
        with self._reading:
            # One look serves a whole crowd that arrives together.
            if self._fresh_as_of < asked:
                began = time.monotonic()
                self._read_news()
                self._fresh_as_of = began

    def _read_news(self) -> None:
        with self.backend.connection() as connection:
            states = list(GAMES.history(connection, GAMES.id_of(self.name), self.latest))
            games = queries.views_of(connection, states)
        if states:
            self.frames += [f"id: {game['version']}\ndata: {as_json(game)}\n\n" for game in games]
            self.latest = states[-1]
            self.wake_followers()


@dataclass
class _Reader:
    KEEP_ALIVE_SECONDS: ClassVar[float] = 15

    topic: GameTopic
    seen: int

    @property
    def is_done(self) -> bool:
        latest = self.topic.latest
        return latest is not None and latest.state.is_over and self.seen >= latest.head.version

    def news(self) -> str:
        frames = self.topic.frames[self.seen :]
        self.seen += len(frames)
        return "".join(frames)
