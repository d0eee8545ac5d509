"""A game's two clocks, in milliseconds. Time is always passed in."""

from dataclasses import dataclass, replace
from typing import Self

from engine.board import Colour
from services.games.events import TimeControl


@dataclass(frozen=True)
class Clock:
    control: TimeControl
    black: int
    white: int
    # When the clock of the player to move was last started. Both times are as of then.
    running_since: int | None = None

    @classmethod
    def set_to(cls, control: TimeControl) -> Self:
        return cls(control, control.initial, control.initial)

    def left(self, colour: Colour) -> int:
        return self.black if colour == "black" else self.white

    def elapsed(self, now: int, outage: int) -> int:
        return 0 if self.running_since is None else max(0, now - self.running_since - outage)

    def started(self, now: int) -> Self:
        return replace(self, running_since=now)

    def stopped(self, colour: Colour, spent: int) -> Self:
        return replace(self._with(colour, max(0, self.left(colour) - spent)), running_since=None)

    def after_move(self, colour: Colour, spent: int, now: int) -> Self:
        left = self.left(colour) - spent + self.control.increment
        return self._with(colour, min(left, self.control.cap or left)).started(now)

    def _with(self, colour: Colour, left: int) -> Self:
        return replace(self, black=left) if colour == "black" else replace(self, white=left)
