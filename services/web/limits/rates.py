"""Allowances that a burst may use up, and that refill at a steady rate."""

import math
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Self

from werkzeug.exceptions import TooManyRequests

MOST_REMEMBERED = 50_000


@dataclass(frozen=True)
class Rate:
    what: str
    burst: int
    per_minute: float

    def times(self, factor: float) -> Self:
        burst = math.ceil(self.burst * factor)
        return replace(self, burst=burst, per_minute=self.per_minute * factor)

    @property
    def seconds_each(self) -> float:
        return 60 / self.per_minute

    def refuse_beyond(self, owed: float) -> None:
        """`owed` is how long the allowance would take to be whole again, after this request."""
        # The margin is for rounding: exactly a burst must fit.
        if (wait := owed - self.burst * self.seconds_each) > self.seconds_each / 100:
            seconds = math.ceil(wait)
            unit = "second" if seconds == 1 else "seconds"
            raise TooManyRequests(
                f"too many {self.what}: try again in {seconds} {unit}", retry_after=seconds
            )


class Allowances:
    """One for each key, in this process. Only the time when each is whole again is kept."""

    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._whole_at: OrderedDict[Hashable, float] = OrderedDict()

    def spend(self, key: Hashable, now: float) -> None:
        whole_at = max(now, self._whole_at.get(key, now)) + self._rate.seconds_each
        self._rate.refuse_beyond(whole_at - now)
        self._whole_at[key] = whole_at
        self._whole_at.move_to_end(key)
        if len(self._whole_at) > MOST_REMEMBERED:
            self._whole_at.popitem(last=False)
