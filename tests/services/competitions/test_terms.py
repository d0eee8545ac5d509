"""Terms that are emptied, and the time zone of a tournament that recurs."""

from datetime import datetime

import pytest

from tests.support.competitions import ACT, entered, started
from wyps._services.competitions.tournaments import directing, recurrence
from wyps._services.core.refusals import Invalid


def at(text):
    return int(datetime.fromisoformat(text).timestamp() * 1000)


@pytest.mark.parametrize(
    ("repeat", "zone", "first", "second"),
    [
        ("weekly", "Europe/Berlin", "2027-03-25T19:00+01:00", "2027-04-01T19:00+02:00"),
        ("weekly", "UTC", "2027-03-25T19:00+01:00", "2027-04-01T20:00+02:00"),
        ("daily", "America/New_York", "2027-11-06T19:00-04:00", "2027-11-07T19:00-05:00"),
        ("daily", "Europe/Berlin", "2027-03-27T02:30+01:00", "2027-03-28T03:30+02:00"),
        ("monthly", "Pacific/Auckland", "2027-03-01T09:00+13:00", "2027-04-01T09:00+13:00"),
    ],
)
def test_a_series_keeps_its_time_of_day_in_its_zone(repeat, zone, first, second):
    past = entered("swiss", repeat=repeat, timezone=zone, starts_at=at(first))
    assert recurrence.next_edition(past.state, at(first)).terms.starts_at == at(second)


def test_later_rounds_keep_their_own_time_of_day():
    saturday, sunday = at("2027-03-20T10:00+01:00"), at("2027-03-21T10:00+01:00")
    asked = {"repeat": "weekly", "timezone": "Europe/Berlin", "round_starts": (None, sunday)}
    following = recurrence.next_edition(entered("swiss", starts_at=saturday, **asked).state, 0)
    assert following.terms.round_starts == (None, at("2027-03-28T10:00+02:00"))


@pytest.mark.parametrize("zone", ["Berlin", "Europe", "../zone.tab", "localtime"])
def test_a_zone_must_be_known(zone):
    with pytest.raises(Invalid, match="not the name of a time zone"):
        entered("swiss", timezone=zone)


@pytest.mark.parametrize("zone", ["new york", "america/new_york", "America/New_York "])
def test_a_zone_that_is_nearly_right_is_named(zone):
    with pytest.raises(Invalid, match="Did you mean America/New_York"):
        entered("swiss", timezone=zone)


def test_an_emptied_term_goes_back_to_its_default():
    asked = {"rounds": 3, "rest": 60_000, "min_players": 3, "first_move_within": 1000}
    past = entered("swiss", **asked).when(directing.change_terms, ACT, dict.fromkeys(asked))
    assert past.and_store().state.terms == entered("swiss").state.terms


def test_emptying_the_rounds_after_the_start_gives_the_usual_number():
    past = started("swiss", rounds=3).when(directing.change_terms, ACT, {"rounds": None})
    assert past.and_store().state.planned_rounds == 2
