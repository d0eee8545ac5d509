"""Between a server and a program: challenges are answered, and turns are put to the program."""

import logging
import math
import queue
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus

from wyps._services.botkit.program import Program, ProgramFault
from wyps._services.botkit.remote import Refused, Remote, Unreachable
from wyps._services.core.projection import Document

_LONGEST_WAIT_TO_CONNECT = 5.0
_LONGEST_WAIT_AFTER_FAULT = 60.0

log = logging.getLogger("wyps")


@dataclass
class _Task:
    kind: str
    game: Document
    not_before: float = 0.0
    failures: int = 0


class Bridge:
    def __init__(
        self, remote: Remote, program: Program, accepts: Callable[[Document], bool], patience: float
    ) -> None:
        self._remote, self._program = remote, program
        self._accepts, self._patience = accepts, patience
        self._news: queue.Queue[tuple[str, Document] | Refused] = queue.Queue()
        self._tasks: dict[str, _Task] = {}

    def run(self) -> None:
        """For ever, unless the server refuses the account."""
        threading.Thread(target=self._listen, daemon=True).start()
        while True:
            ready = [task for task in self._tasks.values() if task.not_before <= time.monotonic()]
            try:
                self._note(self._news.get(block=not ready, timeout=0.25))
            except queue.Empty:
                if ready:
                    self._try(min(ready, key=_urgency))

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
            self._tasks.clear()
            log.info("connected")
        elif kind == "end":
            self._tasks.pop(game["id"], None)
            log.info("game %s: %s won (%s)", game["id"], game["winner"] or "nobody", game["reason"])
        elif kind in ("challenge", "turn"):
            self._tasks[game["id"]] = _Task(kind, game)

    def _try(self, task: _Task) -> None:
        id = task.game["id"]
        try:
            if task.kind == "turn":
                self._move(task.game)
            else:
                answer = "accept" if self._accepts(task.game) else "decline"
                self._remote.call("POST", f"/games/{id}/{answer}")
        except Refused as error:
            if error.status == HTTPStatus.UNPROCESSABLE_ENTITY:
                self._program.close()
                return self._put_off(task, f"the move was refused: {error}")
            log.info("game %s: %s", id, error)
        except ProgramFault as error:
            return self._put_off(task, f"the program failed: {error}")
        except Unreachable as error:
            return self._put_off(task, f"the server did not answer: {error}", longest=2)
        del self._tasks[id]
        return None

    def _put_off(self, task: _Task, why: str, longest: float = _LONGEST_WAIT_AFTER_FAULT) -> None:
        """It never resigns: a slow game should outlast a mistake in the set-up."""
        wait = min(longest, 0.25 * 2 ** min(task.failures, 10))
        task.failures, task.not_before = task.failures + 1, time.monotonic() + wait
        log.warning("game %s: %s; trying again in %g s", task.game["id"], why, wait)

    def _move(self, game: Document) -> None:
        fields = game["position"] | {"game": game["id"], "lexicon": game["lexicon"]}
        if game["clock"]:
            fields["clock"] = {
                "remaining": _remaining(game),
                "increment": game["clock"]["increment"],
            }
        move = self._program.ask(fields, self._patience)
        self._remote.call("POST", f"/games/{game['id']}/moves", {"move": move, "ply": game["ply"]})


def _remaining(game: Document) -> float:
    if not (clock := game["clock"]):
        return math.inf
    since = clock["running_since"]
    spent = max(0, time.time() - datetime.fromisoformat(since).timestamp()) if since else 0
    return float(round(max(0, clock[game["position"]["to_move"]] - spent), 3))


def _urgency(task: _Task) -> float:
    return _remaining(task.game) if task.kind == "turn" else -1
