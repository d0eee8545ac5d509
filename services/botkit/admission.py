"""Which challenges a connected bot accepts. Pure: its games and its pace are arguments."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from wyps._services.games.events import DeclineCause

Document = dict[str, Any]

# Seconds for a move, until the program has been timed.
ASSUMED_PACE = 1.0
# Seconds for a move to reach the server, and the next turn to come back.
_ROUND_TRIP = 0.2
# Games run longer than usual, and some moves take longer than the mean.
_MARGIN = 2
# A clock of a day or more is never at risk from a queue of this many turns for each program.
_SLOW_CLOCK = 24 * 3600
_MOST_GAMES_A_PROGRAM = 100


@dataclass(frozen=True)
class Admission:
    variants: Collection[str]
    lexicons: Collection[str]
    sizes: Collection[int] | None = None
    # Bounds on the initial time, in seconds. A game without a clock is longer than any.
    min_clock: float | None = None
    max_clock: float | None = None
    min_increment: float = 0
    concurrency: int = 1
    max_games: int | None = None

    def objection(
        self, game: Document, running: Sequence[Document], pace: float | None
    ) -> DeclineCause | None:
        """What lasts is named before what passes, so that nobody waits in vain."""
        if game["variant"] not in self.variants:
            return "variant"
        if self.sizes and game["size"] not in self.sizes:
            return "size"
        if game["lexicon"] not in self.lexicons:
            return "lexicon"
        if _initial(game) > (self.max_clock or math.inf):
            return "too-slow"
        if self._is_too_fast(game, pace or ASSUMED_PACE):
            return "too-fast"
        return None if self.has_room(game, running, pace) else "busy"

    def has_room(self, game: Document, running: Sequence[Document], pace: float | None) -> bool:
        if self.max_games:
            return len(running) < self.max_games
        if len(running) >= _MOST_GAMES_A_PROGRAM * self.concurrency:
            return False
        timed = [each for each in (*running, game) if _initial(each) < _SLOW_CLOCK]
        # The shortest clock is served first, so slow games hold up no more than a move.
        if _initial(game) >= _SLOW_CLOCK or len(timed) <= self.concurrency:
            return True
        turns_in_line = math.ceil(len(timed) / self.concurrency)
        return pace is not None and all(_affords(each, turns_in_line, pace) for each in timed)

    def _is_too_fast(self, game: Document, pace: float) -> bool:
        if not game["clock"]:
            return False
        if game["clock"]["increment"] < self.min_increment:
            return True
        if self.min_clock is not None:
            return _initial(game) < self.min_clock
        return not _affords(game, 1, pace)


def _initial(game: Document) -> float:
    return float(game["clock"]["initial"]) if game["clock"] else math.inf


def _affords(game: Document, turns_in_line: int, pace: float) -> bool:
    """Whether its clock lasts if every move waits for all of them."""
    clock, a_move = game["clock"], _MARGIN * turns_in_line * (pace + _ROUND_TRIP)
    # A player makes fewer moves than the board's size, unless the board has to be filled.
    moves = game["size"] * (2 if game["variant"] == "full-board" else 1)
    needed = a_move + (moves - 1) * max(0, a_move - clock["increment"])
    return bool(needed <= min(clock["black"], clock["white"]))
