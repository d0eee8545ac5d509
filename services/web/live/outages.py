"""The latest outages as a topic, so that a page's clock gives their time back as the server does.

A game's own events say nothing of an outage until its next move.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import msgspec

from wyps._services.core import outages
from wyps._services.core.backend import Backend
from wyps._services.web.live.hub import Topic
from wyps._services.web.live.streams import EventStream

_MOST = 20
_NONE = "[]"
_POLL_SECONDS = 0.5


def follow(stream: EventStream) -> None:
    stream.carry(_Reader(stream.subscribe(OutagesTopic, "outages")))


class OutagesTopic(Topic):
    latest = _NONE

    @classmethod
    def poll(cls, backend: Backend, topics: Sequence[Self]) -> float:
        with backend.connection() as connection:
            latest = msgspec.json.encode(outages.latest(connection, 0, _MOST)).decode()
        for topic in topics:
            if topic.latest != latest:
                topic.latest = latest
                topic.wake_followers()
        return _POLL_SECONDS


@dataclass
class _Reader:
    KEEP_ALIVE_SECONDS: ClassVar[float] = 10

    topic: OutagesTopic
    told: str = _NONE
    is_done: bool = False

    def news(self) -> str:
        told, self.told = self.told, self.topic.latest
        return f"event: outages\ndata: {self.told}\n\n" if self.told != told else ""
