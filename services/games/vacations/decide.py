"""When a vacation starts and ends. Each function gives the facts to store, or none."""

from wyps._services.core.refusals import StateConflict
from wyps._services.games.vacations.events import (
    AutomaticVacationChosen,
    VacationEnded,
    VacationFact,
    VacationStarted,
)
from wyps._services.games.vacations.state import Vacations


def start(state: Vacations, now: int) -> list[VacationFact]:
    if state.away_since is not None:
        return []
    if not state.left(now):
        raise StateConflict("you have used all of this year's vacation")
    return [VacationStarted(automatic=False)]


def start_automatically(state: Vacations, now: int) -> list[VacationFact]:
    may = state.automatic and state.away_since is None and state.left(now)
    return [VacationStarted(automatic=True)] if may else []


def end(state: Vacations, outage: int) -> list[VacationFact]:
    return [] if state.away_since is None else [VacationEnded(outage)]


def choose_automatic(state: Vacations, allowed: bool) -> list[VacationFact]:
    return [] if state.automatic == allowed else [AutomaticVacationChosen(allowed)]
