from itertools import count, islice

import pytest
from numpy.random import default_rng

from tests.support.positions import modern, position, standard
from wyps import Game, Position
from wyps._engine.board import board_of
from wyps._engine.bots import baseline
from wyps._engine.bots.fallback import simple_move
from wyps._engine.bots.levels import LEVELS
from wyps._engine.bots.player import think
from wyps._engine.bots.scene import Scene
from wyps._engine.bots.vocabulary import is_in, part_of
from wyps._engine.lexicons.words import ENGLISH, WordList
from wyps._engine.variants import VARIANTS
from wyps._services.bots.timing import Timer, share_of_clock

ALMOST = {f"a{row}": "Z" for row in range(1, 7)}


def move_of(level, before, seed=0, positions=5):
    return think(before, LEVELS[level], default_rng(seed), positions=positions, seconds=0.02).move


def play(variant, size, seed, **levels):
    game = Game.new(variant, size, seed=seed)
    yield game
    while game.winner is None:
        yield (game := game.play(move_of(levels[game.position.to_move], game.position, seed)))


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("variant", VARIANTS)
def test_every_level_plays_every_variant_to_the_end(level, variant):
    *_, end = play(variant, 7, 1, black=level, white=level)
    assert end.position.reason == "connection"


def wins_in_one(before, words):
    moves = before.moves(words.longest_word)
    known = (move for move in moves if is_in(ENGLISH, words.vocabulary, move.word))
    return any(before.play(move).winner for move in known)


@pytest.mark.parametrize("level", ["club", "expert", "master", "champion"])
def test_from_club_up_a_win_in_one_is_never_missed(level):
    games = (list(play("standard", 7, seed, black="novice", white="novice")) for seed in count())
    late = (game[-2].position for game in games)
    for before in islice((p for p in late if wins_in_one(p, LEVELS[level])), 12):
        assert before.play(move_of(level, before)).winner == before.to_move


@pytest.mark.parametrize("level", ["expert", "master", "champion"])
def test_a_threat_is_met(level):
    # Any stone on a7 wins for White. Black must take the cell, and leave nothing to turn it with.
    before = standard(7, white=ALMOST, black={"b7": "Q"}, rack="VJXQ", pool="CWFK")
    after = before.play(move_of(level, before, positions=60))
    assert not any(after.play(move).winner for move in after.moves())


def test_in_full_board_an_early_connection_is_not_taken_for_a_win():
    before = position("full-board", 7, black=ALMOST, rack="QJXV", pool="EEEE")
    assert think(before, LEVELS["champion"], default_rng(0), positions=3).value < 1


@pytest.mark.parametrize("level", ["club", "champion"])
def test_in_full_board_the_last_move_turns_the_stone_that_decides(level):
    rest = {cell: "Q" for cell in board_of(7).names if cell[0] != "a" and cell != "b7"}
    before = position("full-board", 7, black=ALMOST, white=rest | {"c7": "Z", "a7": "A"}, rack="T")
    assert before.play(move_of(level, before)).winner == "black"


@pytest.mark.parametrize("level", ["novice", "casual"])
def test_the_lower_levels_play_short_everyday_words(level):
    *_, end = play("standard", 13, 2, black=level, white=level)
    assert all(is_in(ENGLISH, "everyday", move.word) for move in end.history)
    assert max(len(move.word) for move in end.history) <= LEVELS[level].longest_word


@pytest.mark.parametrize("level", LEVELS)
def test_no_level_plays_a_slur_even_to_win(level):
    slur = next(
        word for word in ENGLISH.words if len(word) == 4 and not is_in(ENGLISH, "decent", word)
    )
    before = standard(7, black={"a1": "Q", "a2": "Q", "a3": "Q"}, rack=slur, pool="EEEE")
    assert before.play(f"{slur}:a4-a5-a6-a7").winner == "black"
    assert all(is_in(ENGLISH, "decent", move_of(level, before, seed).word) for seed in range(5))
    assert slur not in part_of(ENGLISH, LEVELS[level].vocabulary).vocabulary(4)


def test_a_win_by_a_word_too_long_for_the_shortlist_is_found():
    word = "UNCHARACTERISTIC"
    lexicon = WordList.of([word], "".join(sorted(word * 8)))
    column = {f"a{row}": letter for row, letter in enumerate(word, 1)}
    white = {"a8": column.pop("a8")}
    del column["a16"]
    fields = standard(16, black=column, white=white, rack="C").to_json()
    before = Position.from_json(fields, lexicon=lexicon)
    assert before.play(move_of("champion", before)).winner == "black"


def test_a_budget_in_positions_repeats_exactly():
    before = list(play("standard", 10, 3, black="club", white="club"))[3].position
    first, second = (
        think(before, LEVELS["champion"], default_rng(1), positions=40) for _ in range(2)
    )
    assert first == second
    assert first.effort.positions <= 40


def test_a_bot_with_no_time_still_moves():
    before = Game.new("standard", 16, seed=0).position
    thought = think(before, LEVELS["champion"], default_rng(0), lambda: True)
    assert (before.check(thought.move), thought.effort.positions) == (thought.move, 1)


def test_millions_of_moves_are_thinned_to_fit_the_room():
    before = modern(13, mine="AEIRSTN", theirs="OLDEUGC")
    scene = Scene(before, "decent", None, room=50_000)
    choices = scene.choices(scene.start)
    assert before.count_moves() > 10_000_000
    assert len(choices.outcomes) < 2000
    assert not scene.is_exact
    assert choices.placements[choices.outcomes[:, 0]].max() == 7
    assert len(think(before, LEVELS["champion"], default_rng(0), positions=2).move.word) == 7


@pytest.mark.parametrize("level", ["club", "champion"])
def test_in_modern_atari_is_broken(level):
    before = modern(to_move="white", black=ALMOST | {"a7": "T"}, mine="IQJXV")
    assert before.play(move_of(level, before)).winner is None


@pytest.mark.parametrize("level", LEVELS)
def test_in_modern_a_pass_is_answered_by_a_word_or_in_version_1_by_the_pass_that_wins(level):
    assert move_of(level, modern(idle=["pass"], black={"a1": "E"})).path
    assert move_of(level, modern(idle=["pass"], black={"a1": "E"}, rules=1)) == "pass"


@pytest.mark.parametrize("rules", [1, 2])
def test_in_modern_a_bot_makes_the_sixth_idle_turn_but_never_the_fifth(rules):
    idle = ["pass", "exchange", "pass", "exchange", "pass"]
    five = modern(idle=idle, black={"a1": "E"}, rules=rules)
    assert five.play(move_of("club", five)).winner == "black"
    assert move_of("club", modern(idle=idle[:4], black={"a1": "E"}, rules=rules)).path


@pytest.mark.parametrize("level", ["club", "champion"])
def test_in_modern_white_takes_the_better_rack(level):
    assert move_of(level, modern(to_move="white", mine="QJXVZ", theirs="RATES")) == "swap"
    assert move_of(level, modern(to_move="white", mine="RATES", theirs="QJXVZ")) == "keep"


def test_in_modern_a_bot_with_no_stones_passes():
    assert move_of("club", modern(mine="", black={"a1": "E"}, exchange=False)) == "pass"


def test_the_top_level_beats_the_bottom_one():
    ends = [
        list(play("standard", 10, seed, black="novice", white="champion"))[-1] for seed in range(10)
    ]
    assert sum(end.winner == "white" for end in ends) >= 9


def test_the_baseline_sees_one_reply_ahead():
    before = standard(7, white=ALMOST, black={"b7": "Q"}, rack="VJXQ", pool="CWFK")
    after = before.play(baseline.choose(before, default_rng(0)))
    assert not any(after.play(move).winner for move in after.moves())


@pytest.mark.parametrize("variant", VARIANTS)
def test_simple_moves_are_legal_to_the_end(variant):
    game = Game.new(variant, 7, seed=0)
    while game.winner is None:
        game = game.play(simple_move(game.position))
    assert all(len(move.word) <= 1 for move in game.history)


def test_the_timer_stops_before_a_step_that_would_overrun():
    times = iter([0, 0.3, 0.6, 0.9])
    timer = Timer(1, lambda: next(times))
    assert [timer(), timer(), timer()] == [False, False, True]


def test_a_clock_with_no_increment_outlasts_the_longest_game():
    remaining = 1.0
    for _ in range(68):
        remaining -= share_of_clock(remaining, 0)
    assert remaining > 0.02
    assert share_of_clock(0.2, 30) < 0.2
