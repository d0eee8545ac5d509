"""Past events, a command, new events: with no server and no real time."""

import pytest

from wyps._services.core import outages
from wyps._services.games import decide
from wyps._services.games.decide import Moment
from wyps._services.games.events import TimeControl
from wyps._services.games.state import begin, evolve

SEED = bytes(32)


def started(black="ada", clock=TimeControl(10_000, 2_000)):  # noqa: B008
    game = begin("id", decide.create("standard", 7, black, "bob", rated=True, clock=clock), 0)
    return after(game, decide.start(game, black, "bob", SEED), 0)


def after(game, facts, now):
    for fact in facts:
        game = evolve(game, fact, now)
    return game


def moved(game, now, outage=0, thinking=0):
    move = f"{game.position.rack[0]}:a{game.ply + 1}"
    moment = Moment(now, SEED, outage)
    return after(
        game, decide.move(game, game.player_to_move, move, game.ply, moment, thinking), now
    )


def test_a_move_costs_its_time_and_earns_the_increment():
    game = moved(moved(started(), now=3_000), now=3_500)
    assert (game.clock.black, game.clock.white) == (9_000, 11_500)


def test_the_increment_stops_at_the_cap():
    assert moved(started(clock=TimeControl(10_000, 5_000, 11_000)), now=1_000).clock.black == 11_000


def test_a_move_that_comes_too_late_is_the_fall_of_the_flag():
    assert moved(started(), now=9_999).ply == 1
    late = moved(started(), now=10_000)
    assert (late.ply, late.winner, late.reason) == (0, "white", "time")


def test_an_outage_is_charged_to_nobody():
    assert decide.flag(started(), Moment(60_000, SEED, outage=55_000)) == []
    assert moved(started(), now=60_000, outage=55_000).clock.black == 7_000


def test_a_house_bot_pays_only_for_thinking_and_has_no_flag():
    game = started(black="bot-club")
    assert decide.flag(game, Moment(60_000, SEED)) == []
    assert moved(game, now=60_000, thinking=400).clock.black == 11_600


@pytest.mark.parametrize(
    ("since", "now", "outage"),
    [
        (0, 900, 0),
        (0, 9_000, 4_000),
        (3_000, 4_000, 1_000),
        (4_000, 11_500, 1_000),
        (0, 13_000, 7_000),
    ],
)
def test_outages_count_where_they_overlap_and_while_still_open(connection, since, now, outage):
    connection.execute("INSERT INTO outages VALUES (1000, 5000)")
    connection.execute("UPDATE heartbeat SET beat = 10000")
    assert outages.between(connection, since, now) == outage


def test_a_gap_in_the_heartbeat_is_recorded_once(connection):
    connection.execute("UPDATE heartbeat SET beat = 10000")
    outages.beat(connection)
    outages.beat(connection)
    assert connection.execute("SELECT began FROM outages").fetchall() == [(10_000,)]
