"""A player's vacations, and what is left of this calendar year's allowance."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import assert_never

from wyps._services.core.streams import StreamKind
from wyps._services.games.vacations.events import (
    FACTS,
    AutomaticVacationChosen,
    VacationEnded,
    VacationFact,
    VacationStarted,
)

ALLOWANCE = 30 * 24 * 3_600_000


@dataclass(frozen=True)
class Vacations:
    taken: tuple[tuple[int, int], ...] = ()
    away_since: int | None = None
    began_automatically: bool = False
    automatic: bool = True

    def left(self, now: int, outage: int = 0) -> int:
        """`outage` is that of the vacation in progress."""
        year = datetime.fromtimestamp(now // 1000, UTC).year
        new_year = 1000 * int(datetime(year, 1, 1, tzinfo=UTC).timestamp())
        running = [] if self.away_since is None else [(self.away_since, now - outage)]
        used = sum(max(0, end - max(start, new_year)) for start, end in [*self.taken, *running])
        return max(0, ALLOWANCE - used)


def evolve(state: Vacations, fact: VacationFact, time: int) -> Vacations:
    match fact:
        case VacationStarted():
            return replace(state, away_since=time, began_automatically=fact.automatic)
        case VacationEnded():
            period = (state.away_since or time, time - fact.outage)
            return replace(
                state, taken=(*state.taken, period), away_since=None, began_automatically=False
            )
        case AutomaticVacationChosen():
            return replace(state, automatic=fact.allowed)
        case _:
            assert_never(fact)


VACATIONS: StreamKind[Vacations, VacationFact] = StreamKind(
    "vacation", FACTS, lambda _, fact, time: evolve(Vacations(), fact, time), evolve
)
