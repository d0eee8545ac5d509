import time
from datetime import datetime

from tests.support.client import ok, refused
from tests.support.decisions import START, given
from tests.support.organiser import Cup
from wyps._services.core import outages
from wyps._services.core.backend import Backend
from wyps._services.core.settings import Settings
from wyps._services.games import decide
from wyps._services.games.decide import Moment
from wyps._services.games.events import TimeControl
from wyps._services.games.state import GAMES

SEED = bytes(32)


def counting_down():
    clock = TimeControl(60_000, 0)
    terms = decide.create("standard", 7, "ada", "bob", rated=True, clock=clock, tournament="cup")
    return given(GAMES, terms).when(decide.start, "ada", "bob", SEED, 15_000).and_store()


def test_a_flag_falls_later_by_the_countdown():
    assert decide.flag_falls_at(counting_down().state) == START + 75_000


def test_a_move_in_the_countdown_is_free_and_does_not_start_the_other_clock():
    game = counting_down()
    stone = f"{game.state.position.rack[0]}:a1"
    (move,) = game.when(decide.move, "ada", stone, 0, Moment(START + 2_000, SEED)).facts
    assert move.spent == 0
    assert decide.flag_falls_at(game.and_then(move, at=START + 2_000).state) == START + 75_000


def test_stopping_and_restarting_the_clocks_does_not_cut_the_countdown_short():
    held = counting_down().when(decide.hold, "director", Moment(START, SEED)).and_store()
    released = held.when(decide.release, "director").and_store()
    assert decide.flag_falls_at(released.state) == START + 75_000


def test_a_change_that_misses_its_time_is_rolled_back_and_made_again(stack, database, tmp_path):
    def slow_at_first(transaction):
        transaction.begin().execute(
            "INSERT INTO outages VALUES (0, %s)", (transaction.overruns + 1,)
        )
        transaction.commit_by(transaction.now + (60_000 if transaction.overruns else 100))
        time.sleep(0.1)

    with Backend(Settings(database, stack.redis_url, tmp_path)) as backend:
        backend.transact(slow_at_first)
        with backend.connection() as connection:
            assert outages.total(connection) == 2


def test_the_clocks_of_a_round_start_after_its_countdown(stack, api):
    assert Cup(stack, "swiss", 0).now()["countdown"] == 0
    cup = Cup(stack, "swiss", 2, countdown=90)
    assert "countdown" in refused(cup.director.patch(cup.path, countdown=3601), 422)
    game = api.read(f"/games/{cup.start().running()[0]['game']}")
    began, since = map(datetime.fromisoformat, (game["started_at"], game["clock"]["starts_at"]))
    assert (since - began).total_seconds() > 90
    assert game["clock"]["running_since"] == game["clock"]["starts_at"]
    ok(cup.direct("cancel", reason="Done"))
