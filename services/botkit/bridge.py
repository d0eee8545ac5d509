"""Between a server and a program: challenges are answered, and turns are put to the program."""

import logging
import math
import queue
import threading
import time
from contextlib import suppress
from urllib.parse import urlencode

from wyps._services.botkit.admission import Admission
from wyps._services.botkit.remote import Refused, Remote, Unreachable
from wyps._services.botkit.turns import Turns
from wyps._services.core.projection import Document
from wyps._services.ladder import terms as ladder

_LONGEST_WAIT_TO_CONNECT = 5.0
_SECONDS_BETWEEN_COUNTS = 5.0

# The place that is kept for a game of the ladder, which begins without a challenge.
_LADDER_GAME: Document = {
    "variant": ladder.VARIANT,
    "size": ladder.SIZE,
    "clock": {
        **dict.fromkeys(("initial", "black", "white"), ladder.CLOCK.initial / 1000),
        "increment": ladder.CLOCK.increment / 1000,
    },
}

log = logging.getLogger("wyps")


class Bridge:
    def __init__(
        self, remote: Remote, name: str, turns: Turns, admission: Admission, version: str | None
    ) -> None:
        """With a `version`, the program plays on the ladder too."""
        self._remote, self._name = remote, name
        self._turns, self._admission = turns, admission
        self._news: queue.Queue[tuple[str, Document] | Refused] = queue.Queue()
        self._challenges: dict[str, Document] = {}
        self._running: dict[str, Document] = {}
        self._version = version
        self._pause: str | None = None
        self._counted_at = self._not_before = self._sat_at = -math.inf

    def run(self) -> None:
        """For ever, unless the server refuses the account."""
        threading.Thread(target=self._listen, daemon=True).start()
        while True:
            has_work = self._challenges and self._not_before <= time.monotonic()
            try:
                self._note(self._news.get(block=not has_work, timeout=0.25))
            except queue.Empty:
                self._work()

    def close(self) -> None:
        if self._version:
            with suppress(Unreachable, Refused):
                self._remote.call("DELETE", "/me/ladder")

    def _listen(self) -> None:
        wait = 0.0
        while True:
            try:
                for event in self._remote.events():
                    wait = 0.0
                    self._news.put(event)
            except Unreachable as error:
                if not wait:
                    log.warning("no connection, so trying until there is one: %s", error)
            except Refused as error:
                self._news.put(error)
                return
            time.sleep(wait := min(_LONGEST_WAIT_TO_CONNECT, 2 * wait or 0.25))

    def _note(self, news: tuple[str, Document] | Refused) -> None:
        if isinstance(news, Refused):
            raise news
        kind, game = news
        if kind == "connected":
            # The stream begins with all that is waiting.
            self._challenges.clear()
            self._turns.drop_waiting()
            self._counted_at = -math.inf
            log.info("connected")
        elif kind == "challenge":
            self._challenges[game["id"]] = game
        elif kind == "end":
            self._challenges.pop(game["id"], None)
            self._running.pop(game["id"], None)
            self._turns.drop(game["id"])
            winner = game[game["winner"]] if game["winner"] else "nobody"
            players = f"{game['black']} - {game['white']}"
            log.info("game %s: %s: %s won (%s)", game["id"], players, winner, game["reason"])
        elif kind in ("start", "turn"):
            self._running[game["id"]] = game
            if kind == "turn":
                self._turns.add(game)

    def _work(self) -> None:
        if time.monotonic() < self._not_before:
            return
        try:
            if self._version and time.monotonic() - self._sat_at > ladder.SEAT_SECONDS / 3:
                self._keep_seat()
            if self._challenges:
                self._answer(next(iter(self._challenges.values())))
        except Unreachable as error:
            log.warning("the server did not answer: %s; trying again", error)
            self._not_before = time.monotonic() + 1

    def _keep_seat(self) -> None:
        """While its other games leave no room, the seat lapses."""
        others = [game for game in self._running_games() if not game.get("ladder")]
        if not self._admission.has_room(_LADDER_GAME, others, self._turns.pace):
            pause = "other games leave no room"
        elif not self._remote.call("PUT", "/me/ladder", {"version": self._version})["games_left"]:
            pause = "the server's games for this hour are used up"
        else:
            pause = None
        if pause and pause != self._pause:
            log.info("the ladder waits: %s", pause)
        self._sat_at, self._pause = time.monotonic(), pause

    def _answer(self, game: Document) -> None:
        id = game["id"]
        try:
            others = [other for other in self._running_games() if other["id"] != id]
            if self._version:
                others = [_LADDER_GAME, *(other for other in others if not other.get("ladder"))]
            if cause := self._admission.objection(game, others, self._turns.pace):
                self._remote.call("POST", f"/games/{id}/decline", {"cause": cause})
                log.info("game %s: declined (%s)", id, cause)
            else:
                self._running[id] = self._remote.call("POST", f"/games/{id}/accept")
        except Refused as error:
            log.info("game %s: %s", id, error)
        del self._challenges[id]

    def _running_games(self) -> list[Document]:
        """A new stream is silent about games that wait for the opponent, and those that ended."""
        if time.monotonic() - self._counted_at > _SECONDS_BETWEEN_COUNTS:
            query = {"player": self._name, "status": "playing"}
            page = self._remote.call("GET", f"/games?{urlencode(query)}")
            found = {game["id"]: game for game in page["items"]}
            while page["next"]:
                page = self._remote.call(
                    "GET", f"/games?{urlencode(query | {'after': page['next']})}"
                )
                found |= {game["id"]: game for game in page["items"]}
            # The list may not have a game yet that has only just begun.
            for id in self._running.keys() - found.keys():
                found[id] = self._remote.call("GET", f"/games/{id}")
            self._running, self._counted_at = found, time.monotonic()
        self._running = {id: g for id, g in self._running.items() if g["status"] == "playing"}
        return list(self._running.values())
