"""How long a bot may think, and telling it when to stop."""

import time
from collections.abc import Callable

_MOVES_TO_PLAN_FOR = 20


def share_of_clock(remaining: float, increment: float) -> float:
    """Seconds for this move. However long the game, the clock never reaches nothing."""
    return max(0, min(remaining / _MOVES_TO_PLAN_FOR + increment / 2, remaining / 4))


class Timer:
    """Asked between the steps of a search, it says stop if one more would probably overrun."""

    def __init__(self, seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self.seconds = seconds
        self._clock = clock
        self._began = self._last_asked = clock()
        self._step = 0.0

    @property
    def elapsed(self) -> float:
        return self._clock() - self._began

    def __call__(self) -> bool:
        now = self._clock()
        self._step = max(0.8 * self._step, now - self._last_asked)
        self._last_asked = now
        return now + self._step / 2 - self._began >= self.seconds
