"""A bot's turns, put to several copies of its program: the shortest clock first."""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from http import HTTPStatus
from statistics import fmean

from wyps._services.botkit.program import Program, ProgramFault
from wyps._services.botkit.remote import Refused, Remote, Unreachable
from wyps._services.core.projection import Document

_LONGEST_WAIT_AFTER_FAULT = 60.0
_MOVES_TIMED = 30

log = logging.getLogger("wyps")


@dataclass
class _Turn:
    game: Document
    is_taken: bool = False
    not_before: float = 0.0
    failures: int = 0


class Turns:
    def __init__(
        self, remote: Remote, command: Sequence[str], copies: int, patience: float
    ) -> None:
        self._remote, self._patience = remote, patience
        self._programs = [Program(command) for _ in range(copies)]
        self._turns: dict[str, _Turn] = {}
        self._times: deque[float] = deque(maxlen=_MOVES_TIMED)
        self._changed = threading.Condition()
        self._is_closed = False

    @property
    def pace(self) -> float | None:
        """The mean of the program's last moves, in seconds."""
        with self._changed:
            return fmean(self._times) if self._times else None

    def start(self) -> None:
        for program in self._programs:
            # Started now, so that no clock pays for it. A failure is told at the first turn.
            with suppress(OSError):
                program.start()
            threading.Thread(target=self._serve, args=(program,), daemon=True).start()

    def close(self) -> None:
        self._is_closed = True
        for program in self._programs:
            program.kill()

    def add(self, game: Document) -> None:
        with self._changed:
            known = self._turns.get(game["id"])
            # A new connection tells of a turn again, perhaps while a program is thinking about it.
            if not (known and known.is_taken and known.game["ply"] == game["ply"]):
                self._turns[game["id"]] = _Turn(game)
                self._changed.notify()

    def drop(self, id: str) -> None:
        with self._changed:
            self._turns.pop(id, None)

    def drop_waiting(self) -> None:
        with self._changed:
            self._turns = {id: turn for id, turn in self._turns.items() if turn.is_taken}

    def _serve(self, program: Program) -> None:
        while turn := self._take():
            id = turn.game["id"]
            try:
                self._move(program, turn.game)
            except Refused as error:
                if error.status == HTTPStatus.UNPROCESSABLE_ENTITY:
                    program.close()
                    self._put_off(turn, f"the move was refused: {error}")
                    continue
                log.info("game %s: %s", id, error)
            except ProgramFault as error:
                self._put_off(turn, f"the program failed: {error}")
                continue
            except Unreachable as error:
                self._put_off(turn, f"the server did not answer: {error}", longest=2)
                continue
            with self._changed:
                # The next turn may have come already.
                if self._turns.get(id) is turn:
                    del self._turns[id]

    def _take(self) -> _Turn | None:
        with self._changed:
            while not self._is_closed:
                now = time.monotonic()
                ready = [t for t in self._turns.values() if not t.is_taken and t.not_before <= now]
                if ready:
                    turn = min(ready, key=lambda turn: _remaining(turn.game))
                    turn.is_taken = True
                    return turn
                self._changed.wait(0.25)
        return None

    def _put_off(self, turn: _Turn, why: str, longest: float = _LONGEST_WAIT_AFTER_FAULT) -> None:
        """It never resigns: a slow game should outlast a mistake in the set-up."""
        wait = min(longest, 0.25 * 2 ** min(turn.failures, 10))
        with self._changed:
            turn.failures, turn.not_before = turn.failures + 1, time.monotonic() + wait
            turn.is_taken = False
        if not self._is_closed:
            log.warning("game %s: %s; trying again in %g s", turn.game["id"], why, wait)

    def _move(self, program: Program, game: Document) -> None:
        fields = game["position"] | {"game": game["id"], "lexicon": game["lexicon"]}
        if game["clock"]:
            fields["clock"] = {
                "remaining": _remaining(game),
                "increment": game["clock"]["increment"],
            }
        began, was_warm = time.monotonic(), program.is_warm
        move = program.ask(
            fields, self._patience, partial(log.info, "game %s: info %s", game["id"])
        )
        if was_warm:
            with self._changed:
                self._times.append(time.monotonic() - began)
        self._remote.call("POST", f"/games/{game['id']}/moves", {"move": move, "ply": game["ply"]})


def _remaining(game: Document) -> float:
    if not (clock := game["clock"]):
        return math.inf
    since = clock["running_since"]
    spent = max(0, time.time() - datetime.fromisoformat(since).timestamp()) if since else 0
    return float(round(max(0, clock[game["position"]["to_move"]] - spent), 3))
