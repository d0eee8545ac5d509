from dataclasses import replace

import pytest

from tests.cheating import clubs
from tests.cheating.people import CONSTANT_USERS, HONEST
from wyps._engine.fair_play.measure import Measure
from wyps._engine.fair_play.weighing import FEWEST_MOVES, shipped_calibration

PLAIN = Measure(
    length=3,
    rarity=0,
    borrowed=1,
    gained=3,
    most_gained=5,
    choices=2000,
    rank=100,
    loss=0.15,
    edge=-0.1,
    seconds=10,
)
DAZZLING = replace(PLAIN, length=8, rarity=3, borrowed=4, gained=5, rank=1, loss=0, edge=0.2)


def verdict(*games):
    return shipped_calibration().verdict(games)


def test_too_few_moves_give_no_verdict():
    assert verdict() is None
    assert verdict([DAZZLING] * (FEWEST_MOVES - 1)) is None
    assert verdict([DAZZLING] * FEWEST_MOVES).concern == "strong"


def test_one_dazzling_game_proves_nothing():
    assert verdict([DAZZLING] * 5, *[[PLAIN] * 5] * 19).concern == "none"


def test_honest_games_before_and_after_do_not_hide_a_run_with_help():
    honest, helped = [[PLAIN] * 5] * 20, [[DAZZLING] * 5] * 20
    found = verdict(*honest, *helped, *honest)
    assert (found.concern, found.games) == ("strong", range(20, 40))


def test_moving_at_once_is_no_concern():
    slow = replace(PLAIN, rarity=2)
    assert verdict([replace(slow, seconds=0.1)] * 100) == verdict([slow] * 100)


def test_bad_play_does_not_hide_a_word_finder():
    found = verdict([replace(DAZZLING, rank=129, loss=0.5, edge=-0.4)] * 60)
    assert found.concern == "strong"


def test_the_best_run_among_many_games_must_stand_out_more():
    game = [DAZZLING] * 4
    assert verdict(*[game] * 60).score < verdict(*[game] * 20).score


@pytest.mark.slow
def test_new_players_are_told_apart():
    """So few cannot show a rate. `make calibrate` does."""
    players = [player for club in (0, 1, 2, 65) for player in clubs.numbered(2, club)]
    strong = [p.kind for p in players if verdict(*p.games).concern == "strong"]
    cheats = [p for p in players if p.kind in CONSTANT_USERS]
    assert sum(kind in CONSTANT_USERS for kind in strong) >= 0.75 * len(cheats)
    assert sum(kind in HONEST for kind in strong) <= 1
