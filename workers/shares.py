"""Keeping a part of a worker's time for work that strict priorities would starve."""

from collections.abc import Mapping

from wyps._events.jobs import PRIORITIES

# Neither idle nor busy hours are remembered for long.
_MOST_OWED_SECONDS, _MOST_OVERDRAWN_SECONDS = 0.5, 0.5


class Shares:
    def __init__(self, by_priority: Mapping[int, float]) -> None:
        self._shares = by_priority
        self._owed = dict.fromkeys(by_priority, 0.0)

    def order(self) -> list[int]:
        """The priorities that are owed time, and then the others."""
        return sorted(PRIORITIES, key=lambda priority: self._owed.get(priority, 0) <= 0)

    def charge(self, priority: int, seconds: float) -> None:
        for each, share in self._shares.items():
            owed = self._owed[each] + seconds * (share - (each == priority))
            self._owed[each] = max(-_MOST_OVERDRAWN_SECONDS, min(owed, _MOST_OWED_SECONDS))
