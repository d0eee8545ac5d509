from dataclasses import replace

import pytest

from tests.support.competitions import (
    ACT,
    BLACK_STAYS_AWAY,
    round_played,
    running_games,
    started,
    stepped,
)
from tests.support.decisions import START, given
from wyps._services.competitions.competition import Listed
from wyps._services.competitions.leagues import decide, events, log
from wyps._services.competitions.leagues.events import MemberJoined, MemberLeft
from wyps._services.competitions.leagues.state import LEAGUES
from wyps._services.competitions.tournaments.events import ResultRecorded
from wyps._services.core.refusals import Invalid, NotAllowed, StateConflict

DAY = 86_400_000


def joined(members="ab", **asked):
    created = decide.create("director", {"name": "", "variant": "standard", "size": 7} | asked)
    return given(LEAGUES, created, *(MemberJoined(m, 2000 - n) for n, m in enumerate(members)))


def in_season_one(**asked):
    return joined(starts_at=START, **asked).when(decide.advance, [], START).and_store()


def finished_division():
    return stepped(round_played(started("round-robin", "ab"))).state


def test_only_a_director_takes_back_a_removed_member():
    past = joined().when(decide.remove, ACT, "a").then(MemberLeft("a", "removed", ACT))
    past.when(decide.join, "a", 1500).then_refused(NotAllowed, "has removed you")
    past.when(decide.admit, ACT, "a", 1500).then(MemberJoined("a", 1500, ACT))


def test_only_they_bring_back_a_member_who_withdrew():
    past = joined().when(decide.withdraw, "a").then(MemberLeft("a", "withdrew"))
    past.when(decide.admit, ACT, "a", 1500).then_refused(StateConflict, "removed or dropped")
    past.when(decide.enter_listed, ACT, {"a": Listed(1500, True)}).then()
    past.when(decide.join, "a", 1500).then(MemberJoined("a", 1500))


def test_a_list_reseeds_only_before_the_first_season():
    listed = {"a": Listed(1, True), "b": Listed(2, False), "c": Listed(3, False)}
    newcomer = MemberJoined("c", 3, ACT)
    joined().when(decide.enter_listed, ACT, listed).then(MemberJoined("a", 1, ACT), newcomer)
    in_season_one().when(decide.enter_listed, ACT, listed).then(newcomer)


def test_the_first_season_is_filled_from_the_top_by_hand_and_then_by_rating():
    past = joined("abcdef", group_size=3, starts_at=START)
    past.when(decide.seed_by_hand, ACT, ["z"]).then_refused(Invalid, "only members")
    past = past.when(decide.seed_by_hand, ACT, ["f"]).then(events.SeededByHand(("f",), ACT))
    (season,) = past.when(decide.advance, [], START).facts
    assert [set(division.players) for division in season.divisions] == [set("fab"), set("cde")]


def test_terms_change_but_not_the_start_of_a_league_that_has_started():
    past = in_season_one()
    past.when(decide.change_terms, ACT, {"seasons": 2}).then(
        events.LeagueTermsChanged(replace(past.state.terms, seasons=2), ACT)
    )
    past.when(decide.change_terms, ACT, {"starts_at": None}).then_refused(StateConflict, "started")


def test_a_late_second_click_on_start_does_not_cut_the_next_break_short():
    joined("a").when(decide.order_start, ACT, 1).then_refused(StateConflict, "too few players")
    in_season_one().when(decide.order_start, ACT, 2).then_refused(StateConflict, "has ended")
    past = in_season_one().and_then(events.SeasonEnded())
    past.when(decide.order_start, ACT, 1).then()
    past.when(decide.order_start, ACT, 2).then(events.StartOrdered(ACT))


def test_a_league_without_members_is_cancelled_at_its_start():
    joined("", starts_at=START).when(decide.advance, [], START).then(
        events.LeagueEnded("cancelled", "too few players: 0 for season 1, and 2 are needed")
    )


def test_a_season_ends_with_its_divisions_and_the_next_follows_the_break():
    past, divisions = in_season_one(season_break=DAY), [finished_division()]
    past.when(decide.advance, [started("round-robin", "ab").state], START).then()
    past = past.when(decide.advance, divisions, START).then(events.SeasonEnded())
    past.when(decide.advance, divisions, START + DAY - 1).then()
    (season,) = past.when(decide.advance, divisions, START + DAY).facts
    assert [table.players for table in season.tables] == [("a", "b")]


def test_the_last_season_ends_the_league():
    in_season_one(seasons=1).when(decide.advance, [finished_division()], START).then(
        events.SeasonEnded(), events.LeagueEnded("finished")
    )


def test_a_member_who_made_no_move_is_idle_until_they_confirm():
    division = started("round-robin", "ab")
    division = division.and_then(ResultRecorded(*running_games(division), BLACK_STAYS_AWAY))
    past = in_season_one()
    assert decide.idle_members(past.state, [division.state]) == ["a"]
    past = past.when(decide.confirm, "a").then(events.MemberConfirmed("a"))
    assert decide.idle_members(past.state, [division.state]) == []


def test_the_log_calls_nothing_but_a_cancellation_cancelled():
    past = joined()
    (cancelled,) = past.when(decide.cancel, ACT).facts
    assert log.entry(past.state, cancelled).what == "cancelled the league"
    with pytest.raises(AssertionError):
        log.entry(past.state, object())
