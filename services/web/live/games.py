"""Following games as they are played.

All who watch a game in one process share one replay of it, and none holds a connection to
Postgres. Redis only says when to look: without it, every watched game is looked at twice a second.
"""

import json
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from redis import Redis, RedisError

from wyps._events import store
from wyps._services.core.backend import Backend
from wyps._services.core.broker import CHANGES_CHANNEL
from wyps._services.core.streams import Replayed
from wyps._services.games.queries import views_of
from wyps._services.games.state import GAMES, Game

_POLL_SECONDS = 0.5
_KEEP_ALIVE_SECONDS = 15.0

log = logging.getLogger(__name__)


@dataclass
class Feed:
    id: str
    latest: Replayed[Game] | None = None
    # The server-sent event for each version, the first at index 0.
    frames: list[str] = field(default_factory=list)
    watchers: int = 0
    # When the last look at the log that succeeded began.
    fresh_as_of: float = 0.0
    reading: threading.Lock = field(default_factory=threading.Lock)
    changed: threading.Condition = field(default_factory=threading.Condition)

    @property
    def is_over(self) -> bool:
        return self.latest is not None and self.latest.state.is_over


class LiveGames:
    def __init__(self, backend: Backend, render: Callable[[dict[str, object]], str]) -> None:
        self._backend = backend
        self._render = render
        self._feeds: dict[str, Feed] = {}
        self._registry = threading.Lock()
        for task in (self._listen, self._poll):
            threading.Thread(target=task, daemon=True).start()

    def watch(self, id: str) -> Feed:
        """An up-to-date feed, which the caller must `leave`."""
        with self._registry:
            feed = self._feeds.setdefault(GAMES.stream(id), Feed(id))
            feed.watchers += 1
        try:
            self._catch_up(feed)
            if feed.latest is None:
                raise GAMES.missing(id)
        except BaseException:
            self.leave(feed)
            raise
        return feed

    def leave(self, feed: Feed) -> None:
        with self._registry:
            feed.watchers -= 1
            if not feed.watchers:
                del self._feeds[GAMES.stream(feed.id)]

    def frames(self, feed: Feed, seen: int) -> Iterator[str]:
        """Every version after `seen`, until the game is over."""
        if seen == len(feed.frames):
            # The answer's headers go out only with its first bytes.
            yield ": up to date\n\n"
        while True:
            with feed.changed:
                if seen == len(feed.frames) and not feed.is_over:
                    feed.changed.wait(_KEEP_ALIVE_SECONDS)
                new, is_over = feed.frames[seen:], feed.is_over
            seen += len(new)
            yield "".join(new) or ": still here\n\n"
            if is_over:
                return

    def _catch_up(self, feed: Feed) -> None:
        asked = time.monotonic()
        with feed.reading:
            # One look serves a whole crowd that arrives together.
            if feed.fresh_as_of < asked:
                began = time.monotonic()
                self._read_news(feed)
                feed.fresh_as_of = began

    def _read_news(self, feed: Feed) -> None:
        with self._backend.connection() as connection:
            states = list(GAMES.history(connection, feed.id, feed.latest))
            if not states:
                return
            games = views_of(connection, states)
        frames = [f"id: {game['version']}\ndata: {self._render(dict(game))}\n\n" for game in games]
        with feed.changed:
            feed.frames += frames
            feed.latest = states[-1]
            feed.changed.notify_all()

    def _heard(self, stream: str, version: int) -> None:
        feed = self._feeds.get(stream)
        if feed and version > len(feed.frames):
            try:
                self._catch_up(feed)
            except Exception as error:
                log.warning("could not follow %s, and will try again: %s", stream, error)

    def _listen(self) -> None:
        redis = Redis.from_url(
            self._backend.settings.redis_url, decode_responses=True, health_check_interval=5
        )
        while True:
            with (
                suppress(RedisError, OSError, ValueError),
                redis.pubsub(ignore_subscribe_messages=True) as news,
            ):
                news.subscribe(CHANGES_CHANNEL)
                while True:
                    if message := news.get_message(timeout=5):
                        for stream, version in json.loads(message["data"]).items():
                            self._heard(stream, version)
            time.sleep(_POLL_SECONDS)

    def _poll(self) -> None:
        while True:
            time.sleep(_POLL_SECONDS)
            if not self._feeds:
                continue
            try:
                with self._backend.connection() as connection:
                    versions = store.versions(connection, list(self._feeds))
            except Exception as error:
                log.warning("could not look for new moves, and will try again: %s", error)
                continue
            for stream, version in versions.items():
                self._heard(stream, version)
