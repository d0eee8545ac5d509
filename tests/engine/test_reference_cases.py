from hashlib import sha256

import pytest

from tests.support.positions import cases
from wyps import Game, Position
from wyps._engine import listing


def digest(moves):
    return sha256("\n".join(sorted(moves)).encode()).hexdigest()


@pytest.mark.parametrize("case", cases("positions") + cases("modern-positions"))
def test_a_position_has_exactly_the_reference_moves(case):
    position = Position.from_json(case["position"])
    assert position.count_moves(case["max_length"]) == case["count"]
    assert digest(position.moves(case["max_length"])) == case["sha256"]
    assert position.to_json() == case["position"]


@pytest.mark.parametrize("case", cases("positions")[::5])
def test_moves_that_overflow_the_buffer_are_all_listed(case, monkeypatch):
    monkeypatch.setattr(listing, "BATCH_BYTES", 2)
    assert digest(Position.from_json(case["position"]).moves(case["max_length"])) == case["sha256"]


@pytest.mark.parametrize("case", cases("games") + cases("modern-games"))
def test_a_reference_game_ends_as_it_did(case):
    game = Game.new(case["variant"], case["size"], bag=case["bag"])
    for move in case["moves"]:
        assert game.winner is None
        game = game.play(move)
    assert game.winner == case["winner"]
    assert game.position.to_json() == case["final"]
    assert list(game.history) == case["moves"]
    assert game.moves() == []
