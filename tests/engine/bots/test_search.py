from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from numpy.random import default_rng

from tests.support.positions import modern, standard
from wyps import Game, Position
from wyps._engine.board import board_of, opponent
from wyps._engine.bots.levels import LEVELS
from wyps._engine.bots.networks import shipped_network
from wyps._engine.bots.player import think
from wyps._engine.bots.search import TUNED, Search, spelled
from wyps._engine.bots.vocabulary import is_in
from wyps._engine.kernels.shortlist import MOST_LISTED
from wyps._engine.lexicons.words import WordList
from wyps._engine.position import state_of
from wyps._engine.variants import VARIANTS

EVERYTHING = replace(TUNED, listed=(MOST_LISTED, 8), kept=(MOST_LISTED, 8), valued=(MOST_LISTED, 8))


def edges_of(position, positions=1, settings=TUNED):
    weights = shipped_network(position.variant).weights
    return Search(position, weights, positions, settings).run(default_rng(0))


def positions_in(variant, size, seed):
    game = Game.new(variant, size, seed=seed)
    while game.winner is None:
        if state_of(game.position).may_place:
            yield game.position
        game = game.play(think(game.position, LEVELS["novice"], default_rng(0), seconds=0).move)


def cells_after(position, move):
    return frozenset(position.play(move).stones(position.to_move))


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_shortlist_with_room_has_every_outcome_and_knows_which_end_the_game(variant):
    few = [before for before in positions_in(variant, 7, 3) if before.count_moves() < 1200]
    assert few
    for before in few[-2:]:
        lexicon, edges = state_of(before).lexicon, edges_of(before, settings=EVERYTHING)
        words = [move for move in before.moves() if is_in(lexicon, "decent", move.word)]
        moves = [spelled(before, edge["move"]) for edge in edges]
        assert {cells_after(before, move) for move in moves if move.path} == {
            cells_after(before, move) for move in words if move.path
        }
        results = {before.to_move: 1, opponent(before.to_move): -1, None: 0}
        assert edges["ends_game"].tolist() == [results[before.play(move).winner] for move in moves]


def test_the_six_symmetries_change_no_value():
    before, board = list(positions_in("standard", 10, 1))[5], board_of(10)
    names = {board.from_sides(cell): name for cell, name in enumerate(board.names)}
    values = []
    for order in permutations(range(3)):
        image = {name: names[tuple(at[side] for side in order)] for at, name in names.items()}
        stones = {
            colour: {image[cell]: letter for cell, letter in before.stones(colour).items()}
            for colour in ("black", "white")
        }
        turned = Position.from_json(before.to_json() | stones | {"rack": "Q", "pool": "TEA"})
        values.append(edges_of(turned, settings=EVERYTHING)["value"])
    assert np.ptp(values[0]) > 0.01
    assert np.allclose(values, values[0], atol=1e-4)


def test_the_value_depends_on_the_next_rack():
    stones = {"black": {"c5": "T", "c6": "A"}, "white": {"d6": "E", "e7": "R"}, "rack": "Q"}
    poor, rich = (edges_of(standard(10, pool=pool, **stones))[0] for pool in ("VJXW", "SEAT"))
    assert poor["value"] > rich["value"] + 0.1


def test_a_win_that_no_reply_stops_is_worth_more_than_any_guess():
    column = {f"a{row}": "Z" for row in range(1, 7)}
    before = modern(black=column, mine="QJXVW", theirs="CFGKV")
    assert edges_of(before, positions=30)[0]["value"] == pytest.approx(0.99)


@pytest.mark.parametrize(
    ("idle", "may"),
    [([], True), (["pass"], True), (["exchange"] * 2, False), (["exchange"] * 4, False)],
)
def test_an_exchange_is_weighed_unless_it_goes_on_with_a_run_that_the_mover_began(idle, may):
    before = modern(10, mine="QJXVZWK", theirs="NRIOLET", black={"a1": "E"}, idle=idle)
    assert ("exchange" in [spelled(before, edge["move"]) for edge in edges_of(before)]) == may


@pytest.mark.parametrize(("rack", "exchanges"), [("QJXVZWK", True), ("AEIRSTN", False)])
def test_only_a_rack_that_spells_nothing_is_exchanged(rack, exchanges):
    before = modern(13, mine=rack, theirs="OLDEUGC", black={"a1": "E"})
    move = think(before, LEVELS["champion"], default_rng(0), positions=100).move
    assert (move == "exchange") == exchanges


@pytest.mark.parametrize("variant", VARIANTS)
def test_each_variant_has_a_network_that_was_taught_its_ending_and_its_racks(variant):
    own, taught = VARIANTS[variant], VARIANTS[shipped_network(variant).variant]
    assert (taught.connection_wins, taught.supply) == (own.connection_wins, own.supply)


def test_an_alphabet_of_64_letters_is_played_to_the_end():
    letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ" + "".join(map(chr, range(0x40A, 0x430)))
    words = [a + b + c for a in letters[::3] for b in letters[::-2] for c in ("", *letters[1::5])]
    game = Game.new("standard", 7, seed=0, lexicon=WordList.of(words, "".join(sorted(letters * 2))))
    while game.winner is None:
        game = game.play(think(game.position, LEVELS["master"], default_rng(0)).move)
    assert len(letters) == 64
    assert any(len(move.word) == 3 for move in game.history)
