import pytest

from tests.support.competitions import (
    ACT,
    BLACK_STAYS_AWAY,
    entered,
    started,
)
from wyps._services.competitions.competition import Listed
from wyps._services.competitions.tournaments import entries
from wyps._services.competitions.tournaments.events import (
    PlayerCheckedIn,
    PlayerEntered,
    PlayerLeft,
    ResultRecorded,
    RoundSkipped,
)
from wyps._services.core.refusals import Invalid, NotAllowed, StateConflict


def test_a_player_who_comes_back_keeps_their_seeding():
    past = entered("swiss").when(entries.join, "e", 1500).then(PlayerEntered("e", 1500))
    past.when(entries.join, "e", 1500).then()
    past = past.when(entries.withdraw, "e").then(PlayerLeft("e", "withdrew"))
    past.when(entries.admit, ACT, "e").then_refused(StateConflict, "only they can come back")
    past.when(entries.join, "e", 1900).then(PlayerEntered("e", 1500))


def test_only_a_director_takes_back_a_removed_player():
    past = entered("swiss").when(entries.remove, ACT, "a").then(PlayerLeft("a", "removed", ACT))
    past.when(entries.join, "a", 2000).then_refused(NotAllowed, "has removed you")
    past.when(entries.admit, ACT, "a").then(PlayerEntered("a", 2000, act=ACT))


def test_an_entry_waits_for_approval_unless_it_is_a_directors():
    past = entered("swiss", approval=True)
    past.when(entries.join, "e", 1500).then(PlayerEntered("e", 1500, pending=True))
    past.when(entries.join, "director", 1500).then(PlayerEntered("director", 1500))


def test_a_bot_joins_only_where_bots_are_allowed():
    entered("swiss").when(entries.join, "e", 1, True).then_refused(NotAllowed, "not allow bots")
    entered("swiss", allow_bots=True).when(entries.join, "e", 1, True).then(PlayerEntered("e", 1))


@pytest.mark.parametrize("format", ["round-robin", "knockout"])
def test_only_a_swiss_takes_late_entries(format):
    started(format).when(entries.join, "e", 1500).then_refused(StateConflict, "has started")
    started("swiss").when(entries.join, "e", 1500).then(PlayerEntered("e", 1500))


def test_a_list_enters_newcomers_and_reseeds_but_brings_back_nobody():
    past = entered("swiss", max_players=4).and_then(PlayerLeft("c", "withdrew"))
    listed = {
        "a": Listed(1, True),
        "b": Listed(2, False),
        "c": Listed(3, True),
        "e": Listed(4, False),
    }
    past.when(entries.enter_listed, ACT, listed).then(
        PlayerEntered("a", 1, act=ACT), PlayerEntered("e", 4, act=ACT)
    )
    past.when(entries.enter_listed, ACT, listed | {"f": Listed(5, False)}).then_refused(
        StateConflict, "limited to 4"
    )


def test_checking_in_needs_a_tournament_that_asks_for_it():
    entered("swiss", check_in=True).when(entries.check_in, "a", None).then(PlayerCheckedIn("a"))
    entered("swiss").when(entries.check_in, "a", None).then_refused(StateConflict, "not taking")


def test_only_a_round_that_is_still_to_come_can_be_skipped():
    past = started("swiss")
    past.when(entries.skip, "a", None, 2, True).then(RoundSkipped("a", 2, True))
    past.when(entries.skip, "a", None, 1, True).then_refused(StateConflict, "paired already")
    past.when(entries.skip, "a", None, 3, True).then_refused(Invalid, "no round 3")


def test_a_player_is_withdrawn_at_the_second_game_that_they_do_not_start():
    past = started("round-robin", all_at_once=True)
    first, second = [game for game, pair in past.state.unfinished().items() if pair.black == "a"]
    past = past.and_then(ResultRecorded(first, BLACK_STAYS_AWAY))
    past.when(entries.withdraw_absentees).then()
    past = past.and_then(ResultRecorded(second, BLACK_STAYS_AWAY))
    past.when(entries.withdraw_absentees).then(PlayerLeft("a", "no-shows"))
