"""What concerns the holder of a session, as a topic: their inbox, challenges and running games.

News is always told whole, so it needs no cursor. One query serves all who are connected, and
finds on the way which sessions have ended.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import msgspec

from wyps._events.connection import Connection
from wyps._events.store import version_sql
from wyps._services.core.backend import Backend
from wyps._services.games.stamps import unfinished_sql
from wyps._services.notices.stamps import unread_sql
from wyps._services.players import roles, tokens
from wyps._services.players.stamps import holder_sql
from wyps._services.web.live.hub import Topic
from wyps._services.web.live.streams import EventStream

_PREFIX = "news/"
# The header shows "9+" for more.
_COUNTED = 10
_MOST_GAMES = 200
# Polling takes about this share of the time at most, however many sessions there are.
_DUTY = 0.1
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.25, 0.75

_QUERY = f"""
    SELECT asked.digest, json_build_object(
        'id', holder.id, 'name', holder.name, 'guest', holder.is_guest,
        'moderator', {roles.has_sql("holder.id", "moderator")},
        'unread', inbox.unread, 'latest', inbox.latest,
        'vacations', {version_sql("'vacation/' || holder.id")},
        'games', {unfinished_sql("holder.id", _MOST_GAMES)}
    )::text
    FROM json_array_elements_text(%s::json) AS asked (digest),
        LATERAL {holder_sql("decode(asked.digest, 'hex')")} AS holder,
        LATERAL {unread_sql("holder.id", _COUNTED)} AS inbox
"""


def of_token(connection: Connection, token: str) -> str | None:
    """As JSON. None unless the token is in good standing."""
    digest = tokens.hashed(token).hex()
    return _of_each(connection, [digest]).get(digest)


def _of_each(connection: Connection, digests: Sequence[str]) -> dict[str, str]:
    return dict(connection.execute(_QUERY, (msgspec.json.encode(digests).decode(),)).fetchall())


def follow(stream: EventStream, token: str) -> None:
    topic = stream.subscribe(NewsTopic, _PREFIX + tokens.hashed(token).hex())
    stream.carry(_Reader(topic, time.monotonic()))


class NewsTopic(Topic):
    def __init__(self, backend: Backend, name: str) -> None:
        super().__init__(backend, name)
        self.digest = name.removeprefix(_PREFIX)
        self.news = ""
        self.read_at = 0.0
        self.has_newcomers = False

    @classmethod
    def poll(cls, backend: Backend, topics: Sequence[Self]) -> float:
        began = time.monotonic()
        with backend.connection() as connection:
            found = _of_each(connection, [topic.digest for topic in topics])
        for topic in topics:
            topic.take(found.get(topic.digest, "null"), began)
        return min(_LONGEST_PAUSE, max(_SHORTEST_PAUSE, (time.monotonic() - began) / _DUTY))

    def take(self, news: str, read_at: float) -> None:
        has_changed = news != self.news
        self.news, self.read_at = news, read_at
        if has_changed or self.has_newcomers:
            self.has_newcomers = False
            self.wake_followers()


@dataclass
class _Reader:
    KEEP_ALIVE_SECONDS: ClassVar[float] = 10

    topic: NewsTopic
    opened: float
    told: str = ""
    is_done: bool = False

    def news(self) -> str:
        # Earlier news may lack a game that the page has, which would then seem to begin again.
        if self.topic.read_at < self.opened:
            self.topic.has_newcomers = True
            return ""
        told, self.told = self.told, self.topic.news
        return f"event: news\ndata: {self.told}\n\n" if self.told != told else ""
