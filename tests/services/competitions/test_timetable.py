from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given as for_all
from hypothesis import strategies as st

from tests.support.competitions import ACT
from tests.support.decisions import given
from wyps._services.competitions.leagues import decide, timetable
from wyps._services.competitions.leagues.events import MemberJoined, SeasonEnded
from wyps._services.competitions.leagues.state import LEAGUES
from wyps._services.core.refusals import Invalid, StateConflict

DAY = 86_400_000
TUESDAYS = {"round_days": ("tuesday",), "timezone": "Europe/Berlin"}


def at(text):
    return int(datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp()) * 1000


# A Friday, nine days before the clocks go forward in Berlin.
NOW = at("2027-03-19 12:00")


def joined(**asked):
    terms = {"name": "", "variant": "standard", "size": 7, "group_size": 4} | asked
    created = decide.create("director", terms)
    decide.require_feasible(None, created, NOW)
    return given(LEAGUES, created, *(MemberJoined(member, 1500) for member in "abcd"), at=NOW)


def playing(**asked):
    return joined(starts_at=NOW, **asked).when(decide.advance, [], NOW).and_store()


def changed(past, now=NOW, **changes):
    (fact,) = decide.change_terms(past.state, ACT, changes)
    decide.require_feasible(past.state, fact, now)
    return past.and_then(fact)


def test_rounds_keep_their_time_of_day_when_the_clocks_change():
    league = playing(**TUESDAYS).state
    dates = at("2027-03-23 18:00"), at("2027-03-30 17:00"), at("2027-04-06 17:00")
    assert league.terms.round_starts == dates
    assert league.seasons[0].deadline == dates[0] + 90 * DAY
    division = decide.division_terms(league.terms, "", league.seasons[0].deadline)
    assert (division.round_starts, division.all_at_once) == (dates, False)


@for_all(
    st.sets(st.sampled_from(timetable.WEEKDAYS), min_size=1),
    st.integers(1, 4),
    st.sampled_from(["UTC", "Europe/Berlin", "Pacific/Auckland", "America/St_Johns"]),
    st.sampled_from(["00:00", "12:30", "23:59"]),
    st.integers(0, 400 * 24),
)
def test_the_rule_gives_what_reading_down_a_calendar_does(days, weeks, zone, time, hours):
    rule = {"round_days": tuple(days), "round_weeks": weeks, "round_time": time, "timezone": zone}
    terms = decide.with_defaults(name="", variant="standard", size=7, **rule)
    start = NOW + hours * 3_600_000
    day = datetime.fromtimestamp(start / 1000, ZoneInfo(zone))
    day, week, expected = day.replace(hour=int(time[:2]), minute=int(time[3:])), 0, []
    while len(expected) < 9:
        if f"{day:%A}".lower() in days and week % weeks == 0 and day.timestamp() * 1000 >= start:
            expected.append(day.timestamp() * 1000)
        week += bool(expected) and day.weekday() == 6
        day += timedelta(days=1)
    assert list(timetable.dates(terms, start, 9)) == expected


def test_dates_come_before_the_rule_and_are_for_one_season():
    saturday = at("2027-04-03 10:00")
    past = playing(round_starts=(None, saturday), **TUESDAYS)
    dates = at("2027-03-23 18:00"), saturday, at("2027-04-06 17:00")
    assert past.state.terms.round_starts == dates
    after = past.and_then(SeasonEnded()).state
    assert (after.terms.round_starts, after.seasons[0].terms.round_starts) == ((), dates)


def test_a_round_can_move_until_it_is_due():
    past = playing(**TUESDAYS)
    one, two, three = past.state.terms.round_starts
    moved = changed(past, one + 1, round_starts=(one, two + DAY, three)).state
    assert moved.seasons[0].terms.round_starts == (one, two + DAY, three)
    for dates, refusal, words in (
        ((one + DAY, two, three), StateConflict, "round 1 was due already"),
        ((one, three, two), Invalid, "in order"),
        ((one, two, three, three), Invalid, "only 3 rounds"),
    ):
        with pytest.raises(refusal, match=words):
            changed(past, one + 1, round_starts=dates)


@pytest.mark.parametrize(("length", "room"), [(90, 7), (30, 2)])
def test_the_deadline_makes_room_for_a_postponed_round_and_goes_back_with_it(length, room):
    dates = tuple(NOW + days * DAY for days in (1, 15, 29))
    past = playing(round_starts=dates, season_length=length * DAY)
    planned = past.state.seasons[0].deadline
    late = planned + 10 * DAY
    past = changed(past, round_starts=(*dates[:2], late))
    assert past.state.seasons[0].deadline == late + room * DAY
    assert changed(past, round_starts=dates).state.seasons[0].deadline == planned
    with pytest.raises(Invalid, match="the deadline would be in the past"):
        changed(past, planned + DAY, round_starts=dates[:2])
    with pytest.raises(StateConflict, match="the deadline of this season has passed"):
        changed(past, late + room * DAY, round_starts=(*dates[:2], late + 20 * DAY))


def test_a_date_that_a_form_cut_to_the_minute_has_not_moved():
    past = joined(round_starts=(NOW + DAY + 1234,))
    past.when(decide.change_terms, ACT, {"round_starts": (NOW + DAY, None)}).then()


def test_a_timetable_ends_all_at_once_from_the_next_season():
    past = changed(playing(), **TUESDAYS)
    assert not past.state.terms.all_at_once
    with pytest.raises(StateConflict, match="all the games of this season have started"):
        changed(past, round_starts=(None, NOW + DAY))


def test_a_season_keeps_its_dates_when_the_next_is_to_be_all_at_once():
    past = playing(**TUESDAYS)
    after = changed(past, round_days=(), all_at_once=True).state
    assert after.terms.round_starts == past.state.terms.round_starts


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        (TUESDAYS | {"all_at_once": True}, "cannot both start together"),
        ({"round_starts": (NOW + DAY,), "all_at_once": True}, "cannot both start together"),
        (TUESDAYS | {"season_length": 21 * DAY}, "round 5 would start 28 days into the season"),
        ({"round_starts": (NOW + DAY, NOW + 91 * DAY)}, "round 2 would start 90 days"),
        ({"round_starts": (NOW - DAY,)}, "the time of round 1 has passed"),
        ({"round_starts": (NOW + DAY,), "starts_at": NOW + 2 * DAY}, "change starts_at too"),
        ({"round_starts": (NOW + DAY,) * 6}, "at most 5 rounds"),
        ({"round_days": ("monday",), "timezone": "Berlin"}, "Did you mean Europe/Berlin"),
    ],
)
def test_a_timetable_that_cannot_be_kept_is_refused(terms, words):
    with pytest.raises(Invalid, match=words):
        joined(**terms)


def test_no_round_falls_after_the_deadline_when_a_season_starts_early():
    planned = NOW + 200 * DAY
    past = joined(starts_at=planned, round_starts=(None, planned + DAY))
    started = decide.season_after(past.state, (), list("abcd"), NOW)
    assert started.deadline > planned + DAY
