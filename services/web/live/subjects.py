"""What a page shows, as a topic. It says only that something has changed, and the page asks again.

A subject is named `KIND/ID`. Its stamp is a short text that changes whenever the subject does.
"""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import msgspec

from wyps._events.connection import Connection
from wyps._events.search import count_sql
from wyps._events.store import version_sql
from wyps._services.clubs import queries as clubs
from wyps._services.competitions import stamps as competitions
from wyps._services.competitions.series import stamps as series
from wyps._services.core.backend import Backend
from wyps._services.games import stamps as games
from wyps._services.games.chat import queries as chat
from wyps._services.moderation.fair_play import measures
from wyps._services.players.stamps import NAMES
from wyps._services.ratings import queries as ratings
from wyps._services.study import stamps as study
from wyps._services.web.live.hub import Hub, Topic
from wyps._services.web.live.streams import EventStream

# A subject is crowded from this many followers in one process.
CROWD = 25

_PREFIX = "subject/"
_POLL_SECONDS = 0.5
# How many pages a second one subject's changes may bring to one process, whatever the crowd.
_REFRESH_RATE = 12
_ID = "asked.id"


@dataclass(frozen=True)
class _Kind:
    stamp_sql: str
    # The least time between two changes that are told.
    pause: float = 1.0


def _with_names(stamp: str) -> str:
    return f"left(md5(concat({stamp}, '/', {NAMES})), 12)"


KINDS = {
    "tournament": _Kind(
        f"concat({_with_names(competitions.tournament_sql(_ID))},"
        f" '_', {competitions.besides_results_sql(_ID)}, '_', {competitions.results_sql(_ID)})"
    ),
    "arena-end": _Kind(competitions.arena_end_sql(_ID)),
    "league": _Kind(_with_names(competitions.league_sql(_ID))),
    "club": _Kind(_with_names(competitions.club_sql(_ID))),
    "club-ratings": _Kind(ratings.stamp_sql(clubs.members_sql(_ID)), pause=2),
    "clubs": _Kind(_with_names(clubs.LIST_STAMP), pause=2),
    "championship": _Kind(_with_names(competitions.championship_sql(_ID))),
    "series": _Kind(_with_names(series.series_sql(_ID))),
    "competitions": _Kind(_with_names(competitions.LISTS), pause=2),
    "games": _Kind(_with_names(games.LISTS), pause=3),
    "boards": _Kind(_with_names(games.boards_sql(_ID)), pause=2),
    "measuring": _Kind(measures.STAMP_SQL),
    "board": _Kind(_with_names(version_sql(f"'game/' || {_ID}"))),
    # These are empty while there is none.
    "calls": _Kind(f"left(md5({competitions.calls_sql(_ID)}), 12)"),
    "chat": _Kind(f"left(md5({chat.stamp_sql(_ID)}), 12)", pause=0.5),
    "rated": _Kind(f"nullif({count_sql('rating', 'game', _ID)}, 0)"),
    "review": _Kind(study.review_sql(_ID)),
}


def stamps(connection: Connection, kind: str, ids: Sequence[str]) -> dict[str, str]:
    rows = connection.execute(
        f"SELECT {_ID}, concat({KINDS[kind].stamp_sql})"
        " FROM json_array_elements_text(%s::json) AS asked (id)",
        (msgspec.json.encode(ids).decode(),),
    )
    return dict(rows.fetchall())


def without_results(stamp: str) -> str:
    """A tournament's stamp ends with two versions: of its last other event, and of its last."""
    return stamp.rpartition("_")[0]


def without_events(stamp: str) -> str:
    return stamp.partition("_")[0]


def followers(hub: Hub, name: str) -> int:
    return hub.followers(_PREFIX + name)


def follow(stream: EventStream, name: str, seen: str) -> None:
    topic = stream.subscribe(SubjectTopic, _PREFIX + name)
    stream.carry(_Reader(topic, seen, time.monotonic()))


class SubjectTopic(Topic):
    def __init__(self, backend: Backend, name: str) -> None:
        super().__init__(backend, name)
        self.subject = name.removeprefix(_PREFIX)
        self.kind, _, self.id = self.subject.partition("/")
        self.stamp: str | None = None
        self.read_at = 0.0
        self.has_newcomers = False
        # An arena's players who are at their boards, and keep coming back to its page.
        self.at_boards = 0
        self._quiet_until = 0.0

    @property
    def spread(self) -> float:
        """The seconds over which its followers are to spread their requests."""
        return (len(self.wakers) + self.at_boards) / _REFRESH_RATE

    @classmethod
    def poll(cls, backend: Backend, topics: Sequence[Self]) -> float:
        began, due = time.monotonic(), defaultdict(list)
        at_boards = {topic.id: len(topic.wakers) for topic in topics if topic.kind == "arena-end"}
        for topic in topics:
            topic.at_boards = at_boards.get(topic.id, 0) if topic.kind == "tournament" else 0
            if topic.is_due(began):
                due[topic.kind].append(topic)
        for kind, alike in due.items():
            with backend.connection() as connection:
                found = stamps(connection, kind, [topic.id for topic in alike])
            for topic in alike:
                topic.take(found[topic.id], began)
        return _POLL_SECONDS

    def is_due(self, now: float) -> bool:
        return now >= self._quiet_until

    def take(self, stamp: str, read_at: float) -> None:
        has_changed = self.stamp not in (None, stamp)
        if has_changed:
            self._quiet_until = read_at + max(KINDS[self.kind].pause, self.spread)
        self.stamp, self.read_at = stamp, read_at
        if has_changed or self.has_newcomers:
            self.has_newcomers = False
            self.wake_followers()


@dataclass
class _Reader:
    KEEP_ALIVE_SECONDS: ClassVar[float] = 10

    topic: SubjectTopic
    seen: str
    opened: float
    is_done: bool = False

    def news(self) -> str:
        topic = self.topic
        if topic.stamp == self.seen:
            return ""
        # A stamp from before this stream opened may be older than its page.
        if topic.read_at < self.opened or topic.stamp is None:
            topic.has_newcomers = True
            return ""
        self.seen = topic.stamp
        change = {"subject": topic.subject, "stamp": topic.stamp, "within": topic.spread}
        return f"event: changed\ndata: {msgspec.json.encode(change).decode()}\n\n"
