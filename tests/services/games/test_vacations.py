from datetime import UTC, datetime

import pytest

from tests.support.client import Client, ok, refused
from wyps._services.games.vacations.state import ALLOWANCE, Vacations

HOUR, DAY = 3600, 86_400
LITTLE_GOLEM = {"initial": 240 * HOUR, "increment": 36 * HOUR, "cap": 240 * HOUR}


@pytest.fixture
def stack(slow_stack):
    """Early enough in a year that no test sees its allowance renewed."""
    today = datetime.fromisoformat(slow_stack.time_in(0)).timetuple().tm_yday
    if today > 300:
        slow_stack.skip(days=367 - today)
    return slow_stack


def under_way(ada, bob, **terms):
    return bob.move(ada.move(ada.start_game(bob, **{"clock": LITTLE_GOLEM} | terms)))


def test_vacation_stops_slow_clocks_and_gives_back_exactly_the_time_that_was_left(stack, ada, bob):
    slow, barred = under_way(ada, bob), under_way(ada, bob, vacation=False)
    stack.skip(hours=100)
    fast = under_way(ada, bob, clock={"initial": 600})
    for _ in range(2):
        assert ok(ada.patch("/me/vacation", away=True))["away_since"]
    held, later = ada.game(slow)["clock"], ada.start_game(bob, clock=LITTLE_GOLEM)
    assert (held["running_since"], held["black"]) == (None, pytest.approx(140 * HOUR, abs=60))
    assert later["clock"]["held_by"] == ["black"]
    stack.skip(days=20)
    assert bob.read(f"/players/{ada.name}")["on_vacation"]
    assert [ada.game(game)["reason"] for game in (slow, barred, fast, later)] == [
        None,
        "time",
        "time",
        None,
    ]
    assert ok(ada.patch("/me/vacation", away=False))["left"] == pytest.approx(10 * DAY, abs=60)
    resumed = ada.game(slow)["clock"]
    assert (resumed["black"], resumed["held_by"]) == (held["black"], [])
    assert resumed["running_since"]


def test_the_opponents_clock_runs_on_during_a_vacation(stack, ada, bob):
    game = ada.move(under_way(ada, bob))
    ok(ada.patch("/me/vacation", away=True))
    assert ada.game(game)["clock"]["running_since"] == game["clock"]["running_since"]
    assert bob.move(game)["clock"]["running_since"] is None


def test_vacation_starts_by_itself_and_a_move_ends_it(stack, ada, bob):
    game = under_way(ada, bob)
    stack.skip(hours=241)
    stack.skip(days=2)
    assert (ada.game(game)["status"], ada.game(game)["clock"]["black"]) == ("playing", 0)
    assert "vacation-started" in [notice["kind"] for notice in ada.read("/inbox")["items"]]
    assert "move there first" in refused(ada.patch("/me/vacation", away=False), 409)
    clock = ada.move(game)["clock"]
    assert (clock["black"], clock["held_by"]) == (36 * HOUR, [])
    assert ada.read("/me/vacation")["away_since"] is None


def test_the_flag_falls_when_the_allowance_is_used_up(stack, ada, bob):
    game = under_way(ada, bob)
    stack.skip(hours=241)
    stack.skip(days=29.9)
    assert ada.game(game)["status"] == "playing"
    stack.skip(days=0.2)
    assert ada.await_end(game)["reason"] == "time"
    assert "used all" in refused(ada.patch("/me/vacation", away=True), 409)


def test_a_player_can_refuse_automatic_vacation_and_no_game_ends_while_it_has_time(stack, ada, bob):
    ok(ada.patch("/me/vacation", automatic=False))
    game, untimed = under_way(ada, bob), under_way(ada, bob, clock=None)
    stack.skip(hours=239.9)
    assert ada.game(game)["status"] == "playing"
    stack.skip(hours=0.2)
    assert (ada.game(game)["reason"], ada.game(untimed)["status"]) == ("time", "playing")


def test_the_allowance_is_renewed_each_year_and_outages_are_not_taken_from_it():
    new_year, day = int(datetime(2028, 1, 1, tzinfo=UTC).timestamp()) * 1000, DAY * 1000
    away = Vacations(away_since=new_year - 29 * day)
    assert away.left(new_year - 9 * day, outage=day) == 11 * day
    assert away.left(new_year + 2 * day) == ALLOWANCE - 2 * day


def test_time_during_which_the_platform_was_down_is_charged_to_nobody(stack):
    ada, bob = (Client(stack.url).sign_up() for _ in range(2))
    game = under_way(ada, bob, clock={"initial": 300})
    stack.skip(hours=5, was_up=False)
    assert ada.move(ada.game(game))["clock"]["black"] > 240
