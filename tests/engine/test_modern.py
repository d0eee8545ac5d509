"""Each rule and ruling of `modern`, in a small position."""

import pickle

import pytest

from tests.support.positions import modern
from wyps import Game, IllegalMove, InvalidPosition, Move, Position
from wyps._engine.board import board_of

ALMOST = {f"a{row}": "Z" for row in range(1, 7)}


def after(position, *moves):
    for move in moves:
        position = position.play(move)
        position = position.refill(position.unseen[: position.draws_due])
    return position


@pytest.mark.parametrize(("size", "rack"), [(7, 5), (10, 7), (13, 7)])
def test_each_player_draws_a_rack_from_91_stones_black_first(size, rack):
    bag = Position.empty("modern", size).unseen
    shown = Game.new("modern", size, bag=bag).position.to_json()
    assert len(bag) == 91
    assert shown["racks"] == {"black": bag[:rack], "white": bag[rack : 2 * rack]}
    assert "pool" not in shown


def test_there_is_no_size_16():
    with pytest.raises(InvalidPosition, match="7, 10 or 13"):
        Game.new("modern", 16)


def test_white_begins_with_keep_or_swap_and_nothing_else():
    start = modern(to_move="white")
    assert start.moves() == ["keep", "swap"]
    for move in ("T:a1", "pass", "exchange"):
        with pytest.raises(IllegalMove, match="keep or swap"):
            start.play(move)


def test_swap_gives_black_whites_rack_and_keep_does_not():
    start = modern(to_move="white")
    assert (start.play("swap").to_move, start.play("swap").rack) == ("black", "TESAO")
    assert (start.play("keep").to_move, start.play("keep").rack) == ("black", "NRIOL")


def test_the_choice_is_not_offered_again_after_a_pass_on_the_empty_board():
    passed = after(modern(to_move="white"), "keep", "pass")
    assert passed.actions == ["exchange"]
    with pytest.raises(IllegalMove, match="before the first word"):
        passed.play("swap")


def test_only_the_movers_rack_is_used_and_filled():
    played = modern().play("AT:a1-a2")
    assert played.to_json()["racks"] == {"black": "ESO", "white": "NRIOL"}
    assert played.refill("EE").to_json()["racks"]["black"] == "ESOEE"
    with pytest.raises(IllegalMove, match="no N on the rack"):
        modern().play("NO:a1-a2")


@pytest.mark.parametrize("cells", ["a3 b3 c3", "a3 a4 a5", "b3 c4 d5", "c5 c4 c3"])
def test_a_straight_word_turns_all_the_opponents_stones(cells):
    first, second, third = cells.split()
    before = modern(white={first: "C", second: "A"})
    move = before.check(f"CAT {cells}")
    assert move == f"CAT:{first}*-{second}*-{third}"
    assert [m for m in before.moves() if m.path == move.path and m.word == "CAT"] == [move]
    assert before.play(move).stones("white") == {}


def test_a_bent_word_turns_one():
    before = modern(white={"a3": "C", "b3": "A"})
    with pytest.raises(IllegalMove, match="turn a3 or b3"):
        before.play("CAT:a3-b3-b4")
    with pytest.raises(IllegalMove, match="only one stone turns"):
        before.play("CAT:a3*-b3*-b4")
    assert before.play("CAT:a3*-b3-b4").stones("white") == {"b3": "A"}


def test_joining_three_sides_is_atari_and_not_yet_a_win():
    joined = modern(black=ALMOST).play("T:a7")
    assert (joined.winner, joined.atari) == (None, "black")
    assert "white must break the connection" in str(joined)


@pytest.mark.parametrize("reply", ["N:g7", "pass", "exchange"])
def test_a_connection_that_stands_wins_when_its_owners_turn_comes(reply):
    ended = after(modern(black=ALMOST), "T:a7", reply)
    assert (ended.winner, ended.reason, ended.atari) == ("black", "connection", None)


def test_a_broken_connection_wins_nothing():
    broken = after(modern(black=ALMOST), "T:a7", "IT:b7-a7")
    assert (broken.winner, broken.atari) == (None, None)


def test_on_a_full_board_the_connected_player_wins_at_once():
    rest = {cell: "E" for cell in board_of(7).names if cell[0] != "a"}
    assert modern(black=ALMOST, white=rest).play("T:a7").winner == "black"


def test_an_exchanged_rack_goes_back_into_the_bag_before_it_is_filled():
    before = modern(mine="QJXZV")
    emptied = before.play("exchange")
    assert emptied.draws_due == 5
    assert emptied.refill("QJXZV").to_json()["racks"] == before.to_json()["racks"]


def test_in_a_fixed_bag_exchanged_stones_go_to_the_end():
    game = Game.new("modern", 7, seed=1).play("keep")
    assert game.play("exchange")._bag == game._bag[5:] + game.position.rack


def nearly_full(mine, theirs):
    stones = Position.empty("modern", 13).unseen
    for stone in mine + theirs:
        stones = stones.replace(stone, "", 1)
    # The left side is empty, so that nobody is connected.
    cells = sorted(board_of(13).names, key=lambda cell: cell[0] == "a")
    laid = dict(zip(cells, stones, strict=False))
    black = {cell: letter for cell, letter in laid.items() if cell[0] != "a"}
    white = {cell: letter for cell, letter in laid.items() if cell[0] == "a"}
    return modern(13, mine, theirs, black=black, white=white)


def test_there_is_no_exchange_once_the_bag_is_empty():
    with pytest.raises(IllegalMove, match="the bag is empty"):
        nearly_full("TESAOLN", "RIDCUG").play("exchange")


def test_a_game_can_be_played_without_exchanges():
    position = Game.new("modern", 7, seed=1, exchange=False).play("keep").position
    assert Position.from_json(position.to_json()).actions == ["pass"]
    with pytest.raises(IllegalMove, match="without exchanges"):
        position.play("exchange")


def test_nobody_may_pass_while_the_opponents_rack_is_empty():
    with pytest.raises(IllegalMove, match="opponent's rack is empty"):
        modern(theirs="", black={"a1": "E"}).play("pass")


def test_a_player_whose_rack_is_empty_passes():
    assert modern(mine="", black={"a1": "E"}, exchange=False).moves() == ["pass"]


def test_a_pass_cannot_answer_a_pass():
    passed = after(modern(), "pass")
    assert "pass" not in passed.moves(1)
    assert passed.count_moves(1) == len(passed.moves(1))
    with pytest.raises(IllegalMove, match="a pass cannot answer a pass"):
        passed.play("pass")
    assert after(passed, "exchange", "pass").winner is None


def test_in_version_1_a_pass_answers_a_pass_and_the_first_to_pass_loses():
    ended = after(modern(rules=1), "exchange", "pass", "pass")
    assert (ended.winner, ended.reason) == ("black", "passing")


@pytest.mark.parametrize("rules", [1, 2])
def test_a_position_that_ends_in_two_passes_is_lost_in_either_version(rules):
    assert modern(idle=["pass", "pass"], rules=rules).winner == "white"


def test_new_games_and_positions_have_the_newest_rules_and_do_not_name_them():
    for position in (Game.new("modern").position, Position.empty("modern", 7), modern()):
        assert position.rules == 2
        assert "rules" not in position.to_json()
    assert modern(rules=2) == modern() != modern(rules=1)


def test_older_rules_stay_with_a_position_wherever_it_goes():
    position = Game.new("modern", seed=1, rules=1).play("keep").play("pass").position
    assert position.to_json()["rules"] == 1
    for copy in (Position.from_json(position.to_json()), pickle.loads(pickle.dumps(position))):
        assert copy == position
        assert copy.play("pass").winner == "white"


def test_after_six_idle_turns_whoever_began_them_loses():
    five = after(modern(), "exchange", "pass", "exchange", "exchange", "pass")
    assert five.winner is None
    assert after(five, "exchange").winner == "white"


def test_a_stone_placed_ends_the_run_of_idle_turns():
    position = after(modern(), "pass", "N:a1", "pass")
    assert (position.winner, position.to_json()["idle"]) == (None, ["pass"])


def test_actions_are_read_in_any_case_and_have_no_word_or_path():
    move = Move(" PASS ")
    assert (move, move.word, move.path, move.turned) == ("pass", "", (), ())
    assert Move("pass a1 a2 a3 a4").word == "PASS"


def test_the_2009_rules_have_no_pass():
    with pytest.raises(IllegalMove, match="no pass in standard"):
        Game.new("standard", 7).play("pass")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"racks": "ABC"}, '"racks" must give'),
        ({"racks": {"black": "AAAAAA", "white": ""}}, "at most 5"),
        ({"racks": {"black": "A1", "white": ""}}, "not a stone"),
        ({"idle": ["nap"]}, '"idle" must be'),
        ({"idle": [[]]}, '"idle" must be'),
        ({"exchange": "no"}, "true or false"),
        ({"rules": 3}, '"rules" must be 1 or 2 in modern, not 3'),
        ({"rules": True}, '"rules" must be'),
        ({"rules": [1]}, '"rules" must be'),
    ],
)
def test_a_wrong_position_is_refused_with_its_cause(fields, cause):
    with pytest.raises(InvalidPosition, match=cause):
        modern(**fields)
