"""An account's challenges and turns as a topic.

A stream tells what has changed in the account's agenda, beginning from an empty one. So it needs
no cursor, and nothing is missed while a program is away. One query serves all who are connected.
"""

import threading
import time
from collections.abc import Sequence
from typing import ClassVar, Self

from psycopg import OperationalError

from wyps._services.core.backend import Backend
from wyps._services.core.refusals import Refusal
from wyps._services.games import queries
from wyps._services.games.queries import Agenda
from wyps._services.players import tokens
from wyps._services.web.live.hub import Topic
from wyps._services.web.live.streams import EventStream
from wyps._services.web.schemas.games import as_json

_PREFIX = "agenda/"
# Polling takes at most this share of the time, however many accounts there are.
_DUTY = 0.1
_LONGEST_PAUSE_SECONDS = 1.0


def follow(stream: EventStream, player: str, token: str) -> None:
    """Until the token is revoked or the database is away; the client then connects again."""
    stream.carry(_Reader(stream.subscribe(AgendaTopic, _PREFIX + player), token))


def changes(told: Agenda | None, agenda: Agenda) -> list[tuple[str, str]]:
    """Each event's name, and its game. A stream that has just opened has been told None."""
    before = told or {}
    news = [("end", id) for id in before if id not in agenda]
    for id, duty in agenda.items():
        if told is None:
            # Of the games that were running already, those that the player has yet to move in.
            is_new = duty.ply == 0 or (duty.ply == 1 and duty.kind == "turn")
        else:
            is_new = id not in before or not before[id].has_begun
        if duty.has_begun and is_new:
            news.append(("start", id))
        if duty.kind != "wait" and duty != before.get(id):
            news.append((duty.kind, id))
    return news


class AgendaTopic(Topic):
    def __init__(self, backend: Backend, name: str) -> None:
        super().__init__(backend, name)
        self.player = name.removeprefix(_PREFIX)
        # None until it has been read.
        self.agenda: Agenda | None = None
        # The last change that was rendered: from which agenda, to which, and its frames.
        self._rendered: tuple[Agenda | None, Agenda, str] | None = None
        self._rendering = threading.Lock()

    @classmethod
    def poll(cls, backend: Backend, topics: Sequence[Self]) -> float:
        began = time.monotonic()
        with backend.connection() as connection:
            found = queries.agendas(connection, [topic.player for topic in topics])
        for topic in topics:
            if found[topic.player] != topic.agenda:
                topic.agenda = found[topic.player]
                topic.wake_followers()
        return min(_LONGEST_PAUSE_SECONDS, (time.monotonic() - began) / _DUTY)

    def frames(self, told: Agenda | None, agenda: Agenda) -> str:
        """Streams that are in step share them. A newcomer gets the games as they are by now."""
        with self._rendering:
            if not (self._rendered and self._rendered[0] is told and self._rendered[1] is agenda):
                self._rendered = told, agenda, self._render(told, agenda)
            return self._rendered[2]

    def _render(self, told: Agenda | None, agenda: Agenda) -> str:
        news = changes(told, agenda)
        if not news:
            return ""
        with self.backend.connection() as connection:
            games = queries.read_each(connection, [id for _, id in news])
        return "".join(
            f"event: {name}\ndata: {as_json(game)}\n\n"
            for (name, _), game in zip(news, games, strict=True)
        )


class _Reader:
    KEEP_ALIVE_SECONDS: ClassVar[float] = 5

    def __init__(self, topic: AgendaTopic, token: str) -> None:
        self.is_done = False
        self._topic = topic
        self._token = token
        self._told: Agenda | None = None
        self._greeting = ": connected\n\n"
        self._token_checked = time.monotonic()

    def news(self) -> str:
        greeting, self._greeting = self._greeting, ""
        try:
            return greeting + self._changes()
        except (Refusal, OperationalError):
            self.is_done = True
            return greeting

    def _changes(self) -> str:
        told, agenda, now = self._told, self._topic.agenda, time.monotonic()
        # Another topic of the same stream may wake it far more often.
        if told != agenda or now - self._token_checked >= self.KEEP_ALIVE_SECONDS:
            with self._topic.backend.connection() as connection:
                tokens.owner(connection, self._token)
            self._token_checked = now
        self._told = agenda
        return self._topic.frames(told, agenda) if agenda is not None and told != agenda else ""
