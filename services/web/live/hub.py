"""The one hub behind all event streams of a process.

A stream follows one or more topics. All who follow a topic share it, so it is read and rendered
once, and none of them holds a connection to Postgres. Redis only says when to look: without it,
polling finds everything.
"""

import json
import threading
import time
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Self, TypeVar, cast

from redis import Redis

from wyps._services.core.backend import Backend
from wyps._services.core.broker import CHANGES_CHANNEL

POLL_TICK_SECONDS = 0.05
RECONNECT_SECONDS = 0.5

_PAUSE_AFTER_FAILURE = 1.0
_LARGEST_BATCH = 200


class Topic(ABC):
    """Something to follow, kept for as long as anyone does.

    One that is named after a stream of the log hears of that stream's changes at once.
    """

    def __init__(self, backend: Backend, name: str) -> None:
        self.backend = backend
        self.name = name
        # One for each stream that follows it.
        self.wakers: set[threading.Event] = set()

    @classmethod
    @abstractmethod
    def poll(cls, backend: Backend, topics: Sequence[Self]) -> float:
        """Bring all topics of this kind up to date. Returns the seconds until the next poll."""

    @classmethod  # noqa: B027 (most topics are only polled)
    def hear(cls, backend: Backend, versions: Mapping[Self, int]) -> None:
        """The streams that these topics are named after have reached these versions."""

    def wake_followers(self) -> None:
        for waker in list(self.wakers):
            waker.set()


Kind = TypeVar("Kind", bound=Topic)


class Hub:
    def __init__(self, backend: Backend, for_loops: Backend | None = None) -> None:
        """With connections of their own, its two loops wait behind no page."""
        self.is_stopped = False
        self._backend = backend
        self._for_loops = for_loops or backend
        self._topics: dict[str, Topic] = {}
        self._by_kind: dict[type[Topic], dict[str, Topic]] = defaultdict(dict)
        self._next_poll: dict[type[Topic], float] = {}
        self._registry = threading.Lock()

    def subscribe(self, kind: type[Kind], name: str, waker: threading.Event) -> Kind:
        with self._registry:
            if name not in self._topics:
                self._topics[name] = self._by_kind[kind][name] = kind(self._backend, name)
            self._topics[name].wakers.add(waker)
            return cast(Kind, self._topics[name])

    def unsubscribe(self, topic: Topic, waker: threading.Event) -> None:
        with self._registry:
            topic.wakers.discard(waker)
            if not topic.wakers:
                del self._topics[topic.name], self._by_kind[type(topic)][topic.name]

    def followers(self, name: str) -> int:
        topic = self._topics.get(name)
        return len(topic.wakers) if topic else 0

    def listen(self) -> None:
        """Until Redis fails."""
        url = self._backend.settings.redis_url
        with (
            Redis.from_url(url, decode_responses=True, health_check_interval=5) as redis,
            redis.pubsub(ignore_subscribe_messages=True) as changes,
        ):
            changes.subscribe(CHANGES_CHANNEL)
            while not self.is_stopped:
                heard: dict[str, int] = {}
                # All that has come meanwhile, so that under load one query serves many changes.
                while len(heard) < _LARGEST_BATCH and (
                    message := changes.get_message(timeout=0 if heard else 1)
                ):
                    for stream, version in json.loads(message["data"]).items():
                        heard[stream] = max(version, heard.get(stream, 0))
                    if self.is_stopped:
                        return
                self._pass_on(heard)

    def _pass_on(self, heard: Mapping[str, int]) -> None:
        for kind, topics in list(self._by_kind.items()):
            if versions := {topics[name]: heard[name] for name in heard if name in topics}:
                kind.hear(self._for_loops, versions)

    def poll(self) -> None:
        """Each kind of topic whose turn has come."""
        for kind, topics in list(self._by_kind.items()):
            if topics and self._next_poll.get(kind, 0) <= time.monotonic():
                pause = _PAUSE_AFTER_FAILURE
                try:
                    pause = kind.poll(self._for_loops, list(topics.values()))
                finally:
                    self._next_poll[kind] = time.monotonic() + pause

    def stop(self) -> None:
        """End every stream in good order. Its client reconnects, and resumes."""
        self.is_stopped = True
        for topic in list(self._topics.values()):
            topic.wake_followers()
