from tests.support.decisions import START, given
from wyps._services.core.refusals import StateConflict
from wyps._services.games.vacations import decide
from wyps._services.games.vacations.events import (
    AutomaticVacationChosen,
    VacationEnded,
    VacationStarted,
)
from wyps._services.games.vacations.state import ALLOWANCE, VACATIONS

LATER = START + ALLOWANCE
AWAY = given(VACATIONS, VacationStarted(automatic=False))


def test_starting_or_ending_twice_stores_nothing():
    AWAY.when(decide.start, START).then()
    AWAY.when(decide.end, 0).then(VacationEnded(0)).when(decide.end, 0).then()


def test_an_allowance_that_is_used_up_comes_back_in_the_new_year():
    back = AWAY.and_then(VacationEnded(0), at=LATER)
    back.when(decide.start, LATER).then_refused(StateConflict, "used all")
    back.when(decide.start_automatically, LATER).then()
    back.when(decide.start, LATER + 366 * 24 * 3_600_000).then(VacationStarted(automatic=False))


def test_an_outage_is_not_taken_from_the_allowance():
    back = AWAY.and_then(VacationEnded(outage=5_000), at=LATER)
    back.when(decide.start_automatically, LATER).then(VacationStarted(automatic=True))


def test_none_starts_by_itself_against_the_players_wish():
    given(VACATIONS, AutomaticVacationChosen(False)).when(decide.start_automatically, START).then()
