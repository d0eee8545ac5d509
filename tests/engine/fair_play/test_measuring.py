import numpy as np
import pytest

from tests.support.positions import standard
from wyps import Game
from wyps._engine.bots.levels import LEVELS
from wyps._engine.bots.player import think
from wyps._engine.fair_play.measure import VERSION
from wyps._engine.fair_play.measuring import measure
from wyps._engine.fair_play.rarity import RARITIES, rarity_of
from wyps._engine.fair_play.weighing import shipped_calibration
from wyps._engine.lexicons.words import ENGLISH, WordList
from wyps._engine.variants import VARIANTS


def measured(position, move):
    return measure(position, position.check(move))


@pytest.mark.parametrize(
    ("word", "rarity"),
    [
        ("E", "everyday"),
        ("HOUSE", "everyday"),
        ("ZYGOTE", "uncommon"),
        ("AGLET", "rare"),
        ("ZOONS", "obscure"),
    ],
)
def test_a_word_is_as_rare_as_the_smallest_dictionary_that_has_it(word, rarity):
    assert RARITIES[rarity_of(ENGLISH, word)] == rarity


def test_another_word_list_has_no_rarities():
    assert rarity_of(WordList.of(["HOUSE"], ENGLISH.stones), "HOUSE") is None


def test_long_words_through_the_board_are_hard_to_find():
    position = standard(7, white={"a3": "C", "b3": "A"}, black={"c3": "R"}, rack="TESA")
    short, long = measured(position, "AT:a6-a7"), measured(position, "CARETS:a3*-b3-c3-c4-b4-b5")
    assert (short.length, short.borrowed, short.gained, short.hardness) == (2, 0, 2, 0)
    assert (long.length, long.borrowed, long.gained, long.hardness) == (6, 3, 4, 5)
    assert short.most_gained == long.most_gained == 5
    assert long.rank < short.rank
    assert long.loss < short.loss


def test_a_win_ranks_first_and_missing_it_is_a_loss():
    side = dict(zip(("a1", "a2", "a3", "a4", "a5"), "QVVXZ", strict=True))
    position = standard(7, black=side, white={"g7": "J"}, rack="TESA")
    win, miss = measured(position, "AT:a6-a7"), measured(position, "E:f6")
    assert (win.rank, win.loss) == (1, 0)
    assert miss.rank > 1
    assert miss.loss > 0


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_move_of_every_variant_can_be_measured(variant):
    game, random, found = Game.new(variant, 7, seed=1), np.random.default_rng(1), []
    while not game.winner:
        move = think(game.position, LEVELS["club"], random).move
        if move.path:
            found.append(measure(game.position, move))
            new = sum(not game.position.letter_at(cell) for cell in move.path)
            assert found[-1].gained == new + len(move.turned)
        game = game.play(move)
    assert np.median([move.rank for move in found]) <= 3
    assert {move.rarity is None for move in found} == {variant in ("arithmetic", "prime")}


def test_the_calibration_was_fitted_to_this_way_of_measuring():
    """If these values change, raise `VERSION` and run `make calibrate ARGS=--fit`."""
    position = standard(7, white={"a3": "C", "b3": "A"}, black={"c3": "R"}, rack="TESA")
    found = measured(position, "CARETS:a3*-b3-c3-c4-b4-b5")
    assert (found.rarity, found.choices, found.gained, found.most_gained) == (1, 1226, 4, 5)
    assert (found.loss, found.edge) == pytest.approx((0.126, -0.121), abs=0.005)
    assert shipped_calibration().version == VERSION == 1
