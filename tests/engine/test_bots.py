import pytest
from numpy.random import default_rng

from engine.bots.levels import LEVELS
from engine.bots.player import think
from engine.variants import VARIANTS
from tests.support.positions import standard
from wyps import Game


def play(variant, size, seed, **levels):
    game, random = Game.new(variant, size, seed=seed), default_rng(seed)
    while game.winner is None:
        move = think(game.position, LEVELS[levels[game.position.to_move]], random, positions=5).move
        assert move in game.moves()
        game = game.play(move)
    return game


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("variant", VARIANTS)
def test_every_level_plays_every_variant_to_the_end(level, variant):
    assert play(variant, 7, 1, black=level, white=level).winner


def test_a_win_in_one_is_taken():
    before = standard(7, black={f"a{row}": "Z" for row in range(1, 7)}, rack="QJXV")
    assert (
        before.play(think(before, LEVELS["champion"], default_rng(0), positions=5).move).winner
        == "black"
    )


def test_a_bot_with_no_time_still_moves():
    before = Game.new("standard", 16, seed=0).position
    assert (
        think(before, LEVELS["champion"], default_rng(0), lambda: True, positions=5).move
        in before.moves()
    )


def test_the_top_level_beats_the_bottom_one():
    games = [play("standard", 10, seed, black="novice", white="champion") for seed in range(10)]
    assert sum(game.winner == "white" for game in games) >= 9
