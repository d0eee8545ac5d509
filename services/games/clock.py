"""A game's two clocks, in milliseconds. Time is always passed in."""

from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from wyps._engine.board import Colour, opponent
from wyps._services.games.events import Hold, TimeControl

SLOW = 24 * 3_600_000


class Clock(Struct, frozen=True):
    control: TimeControl
    black: int
    white: int
    # When the clock of the player to move was last started. Both times are as of then.
    running_since: int | None = None
    holds: frozenset[Hold] = frozenset()
    # The end of the countdown. Until then `running_since` lies in the future.
    starts_at: int = 0

    @classmethod
    def set_to(cls, control: TimeControl) -> Self:
        return cls(control, control.initial, control.initial)

    @property
    def is_slow(self) -> bool:
        return self.control.initial >= SLOW

    def left(self, colour: Colour) -> int:
        return self.black if colour == "black" else self.white

    def elapsed(self, now: int, outage: int) -> int:
        return 0 if self.running_since is None else max(0, now - self.running_since - outage)

    def with_time(self, colour: Colour, left: int) -> Self:
        return replace(self, black=left) if colour == "black" else replace(self, white=left)

    def turn_of(self, mover: Colour, now: int) -> Self:
        is_held = "director" in self.holds or mover in self.holds
        return replace(self, running_since=None if is_held else max(now, self.starts_at))

    def started(self, mover: Colour, now: int, delay: int) -> Self:
        return replace(self, starts_at=now + delay if delay else 0).turn_of(mover, now)

    def stopped(self, mover: Colour, spent: int) -> Self:
        return replace(self.with_time(mover, max(0, self.left(mover) - spent)), running_since=None)

    def after_move(self, mover: Colour, spent: int, now: int) -> Self:
        left = self.left(mover) - spent
        earned = left + self.control.increment
        # The cap limits the increment. It does not take back time that a director gave.
        capped = max(left, min(earned, self.control.cap or earned))
        black, white = (capped, self.white) if mover == "black" else (self.black, capped)
        since = max(now, self.starts_at)
        clock = type(self)(self.control, black, white, since, self.holds, self.starts_at)
        return clock.turn_of(opponent(mover), now) if self.holds else clock

    def held(self, hold: Hold, mover: Colour, now: int, outage: int) -> Self:
        clock = self if hold == opponent(mover) else self.stopped(mover, self.elapsed(now, outage))
        return replace(clock, holds=self.holds | {hold})

    def released(self, hold: Hold, mover: Colour, now: int) -> Self:
        clock = replace(self, holds=self.holds - {hold})
        return clock if self.running_since is not None else clock.turn_of(mover, now)
