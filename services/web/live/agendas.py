"""One stream of challenges and turns for an account.

A stream tells what has changed in the account's agenda, beginning from an empty one. So it needs
no cursor, and nothing is missed while a program is away. One query serves all who are connected.
"""

import logging
import threading
import time
from collections import Counter
from collections.abc import Iterator

from psycopg import OperationalError

from wyps._services.core.backend import Backend
from wyps._services.core.refusals import Refusal
from wyps._services.games import queries
from wyps._services.games.queries import Agenda
from wyps._services.players import tokens
from wyps._services.web.schemas.games import as_json

KEEP_ALIVE_SECONDS = 5.0

_LEAST_PAUSE_SECONDS = 0.05
# The watch takes at most this share of the time, however many accounts there are.
_DUTY = 0.1

log = logging.getLogger(__name__)


class Agendas:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._followers: Counter[str] = Counter()
        self._latest: dict[str, Agenda] = {}
        self._changed = threading.Condition()
        threading.Thread(target=self._watch, daemon=True).start()

    def frames(self, player: str, token: str) -> Iterator[str]:
        """Until the token is revoked or the database is away; the client then connects again."""
        with self._changed:
            self._followers[player] += 1
            self._changed.notify_all()
        told: Agenda = {}
        try:
            yield ": connected\n\n"
            while True:
                with self._changed:
                    self._changed.wait_for(
                        lambda: self._latest.get(player, told) != told,  # noqa: B023
                        KEEP_ALIVE_SECONDS,
                    )
                    agenda = self._latest.get(player, told)
                yield self._news(token, told, agenda) or ": still here\n\n"
                told = agenda
        except (Refusal, OperationalError):
            return
        finally:
            with self._changed:
                self._followers -= Counter([player])

    def _news(self, token: str, told: Agenda, agenda: Agenda) -> str:
        events = [("end", id) for id in told if id not in agenda]
        events += [
            (item[0], id)
            for id, item in agenda.items()
            if item[0] != "wait" and item != told.get(id)
        ]
        with self._backend.connection() as connection:
            tokens.owner(connection, token)
            games = queries.read_each(connection, [id for _, id in events])
        return "".join(
            f"event: {name}\ndata: {as_json(dict(game))}\n\n"
            for (name, _), game in zip(events, games, strict=True)
        )

    def _watch(self) -> None:
        while True:
            with self._changed:
                if not self._followers:
                    self._latest = {}
                self._changed.wait_for(lambda: self._followers)
                players = list(self._followers)
            began = time.monotonic()
            try:
                with self._backend.connection() as connection:
                    found = queries.agendas(connection, players)
            except Exception as error:
                log.warning("could not look for turns, and will try again: %s", error)
                time.sleep(1)
                continue
            with self._changed:
                if found != self._latest:
                    self._latest = found
                    self._changed.notify_all()
            time.sleep(min(1, max(_LEAST_PAUSE_SECONDS, (time.monotonic() - began) / _DUTY)))
