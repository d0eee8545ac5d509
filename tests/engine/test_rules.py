import dataclasses
import pickle

import pytest

import wyps
from tests.support.positions import position, standard
from wyps import Game, IllegalMove, InvalidPosition, Move, Position
from wyps._engine.board import board_of, cells_in
from wyps._engine.lexicons.words import ENGLISH


def test_b3_touches_its_six_neighbours():
    board = board_of(7)
    touching = [board.names[cell] for cell in cells_in(board.neighbours[board.numbers["b3"]])]
    assert touching == ["a2", "b2", "a3", "c3", "b4", "c4"]


@pytest.mark.parametrize(
    ("move", "message"),
    [
        ("CAT:a3-b3-b4", "turn a3 or b3"),
        ("CAT:a3*-b3*-b4", "only one stone turns: turn a3 or b3"),
        ("CAT:a3-b3-b4*", "b4 cannot be turned"),
        ("AT:b3-d4", "b3 and d4 do not touch"),
        ("TSE:a5-a6-a7", "TSE is not in the word list"),
        ("DOG:a5-a6-a7", r"there is no D on the rack \(TESA\)"),
        ("SEE:a5-a6-a7", "SEE needs 2 of E from the rack, which has 1"),
        ("SET:a3-a4-a5", "a3 holds C, not S"),
        ("CA:a3-b3", "at least one stone must come from the rack"),
        ("C:a3", "at least one stone must come from the rack"),
        ("TAT:b4-b3-b4", "the path uses b4 twice"),
        ("SET:a5-a6", "the word has length 3, but its path has length 2"),
        ("E:h8", "there is no h8 on a board of size 7"),
        ("E:c2", "there is no c2"),
        ("CAT", "is not a move"),
        ("", "is not a move"),
        ("E:11", "'11' is not a cell"),
        ("E:a\0", "is not a cell"),
    ],
)
def test_an_illegal_move_says_what_is_wrong(move, message):
    with pytest.raises(IllegalMove, match=message):
        standard(7, white={"a3": "C", "b3": "A"}, rack="TESA").play(move)


@pytest.mark.parametrize(
    "typed", ["CAT:a3-b3*-b4", "cat a3 b3 b4", "Cat,A3,B3*,B4", " cat: a3, b3 - b4\r\n"]
)
def test_loose_notation_reads_as_the_exact_move(typed):
    assert standard(7, white={"b3": "A"}, rack="CTES").check(typed) == "CAT:a3-b3*-b4"


def test_a_move_has_its_parts():
    move = Move("cat a3 b3* b4")
    assert (move.word, move.path, move.turned) == ("CAT", ("a3", "b3", "b4"), ("b3",))


def test_a_word_turns_one_stone_and_the_pool_refills_the_rack():
    before = standard(7, white={"a3": "C", "b3": "A"}, rack="TETA", pool="NRIO")
    after = before.play("CAT:a3-b3*-b4")
    assert after.to_json() == before.to_json() | {
        "black": {"b3": "A", "b4": "T"},
        "white": {"a3": "C"},
        "to_move": "white",
        "rack": "ETAN",
        "pool": "RIO",
    }
    assert after.refill("Z").to_json()["pool"] == "RIOZ"
    assert before.stones("black") == {}


def test_only_stones_that_are_in_the_bag_can_be_drawn():
    after = standard(7, rack="ZETA", pool="NRIO").play("Z:a1")
    with pytest.raises(InvalidPosition, match="no Z left"):
        after.refill("Z")
    with pytest.raises(InvalidPosition, match="1 stones must be drawn, not 2"):
        after.refill("EE")


def test_black_opens_with_three_stones():
    opening = Game.new("standard", 7, seed=3).position.to_json()
    assert (len(opening["rack"]), len(opening["pool"]), opening["to_move"]) == (3, 4, "black")


def test_positions_are_values():
    game = Game.new("standard", 7, seed=1)
    assert {game.position} == {Game.new("standard", 7, seed=1).position}
    assert pickle.loads(pickle.dumps(game)) == game
    assert len(pickle.dumps(game)) < 5000
    with pytest.raises(dataclasses.FrozenInstanceError):
        game.position.to_move = "white"


ALMOST_A_SIDE = {f"a{row}": "E" for row in range(1, 7)}


def test_one_whole_side_joins_all_three_through_its_corners():
    won = standard(7, black=ALMOST_A_SIDE, rack="TESA").play("T:a7")
    assert won.winner == "black"
    assert won.connection("black") == (*ALMOST_A_SIDE, "a7")
    with pytest.raises(IllegalMove, match="the game is over: black has won"):
        won.play("E:b2")


def test_a_connection_does_not_end_a_full_board_game():
    connected = position("full-board", 7, black=ALMOST_A_SIDE, rack="TESA").play("T:a7")
    assert connected.connection("black")
    assert connected.winner is None


@pytest.mark.parametrize(
    ("variant", "word", "objection"),
    [
        ("arithmetic", "012", None),
        ("arithmetic", "8642", None),
        ("arithmetic", "55", None),
        ("arithmetic", "12", "needs three digits"),
        ("arithmetic", "890", "constant step"),
        ("prime", "3533", None),
        ("prime", "4", None),
        ("prime", "07", "begins with a zero"),
        ("prime", "561", "561 is not a prime"),
        ("prime", "2047", "2047 is not a prime"),
        ("prime", "10", "10 is not a prime"),
    ],
)
def test_what_counts_as_a_word_among_digits(variant, word, objection):
    move = f"{word}:" + "-".join(f"a{row + 1}" for row in range(len(word)))
    before = position(variant, 7, rack=word)
    assert (move in before.moves()) == (objection is None)
    if objection:
        with pytest.raises(IllegalMove, match=objection):
            before.check(move)


def snake(length):
    rows = [[f"{'abcdefghijklmnop'[c]}{row}" for c in range(1, row)] for row in range(2, 17)]
    return [cell for n, row in enumerate(rows) for cell in (row if n % 2 else row[::-1])][:length]


@pytest.mark.parametrize(
    ("number", "is_prime"),
    [(10**59 + 19, True), (10**59 + 21, False), ((10**29 + 319) * (10**30 + 57), False)],
)
def test_a_number_of_sixty_digits_is_judged(number, is_prime):
    word, path = str(number), snake(60)
    laid = dict(zip(path[:-1], word, strict=False))
    before = position("prime", 16, black=laid, rack=word[-1])
    if is_prime:
        assert before.check(f"{word}:{'-'.join(path)}").word == word
    else:
        with pytest.raises(IllegalMove, match="is not a prime"):
            before.check(f"{word}:{'-'.join(path)}")


def test_primes_are_listed_to_a_stated_length():
    before = position("prime", 7, black={"a1": "1", "a2": "0", "a3": "0", "a4": "0"}, rack="0337")
    assert max(len(move.word) for move in before.moves()) == 5
    assert "100003:a1-a2-a3-a4-a5-a6" in before.moves(max_length=6)
    with pytest.raises(ValueError, match="up to 8 digits"):
        before.moves(max_length=9)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"variant": "chess"}, "the variant must be standard"),
        ({"variant": []}, "the variant must be standard"),
        ({"size": 8}, "size 7, 10, 13 or 16, not 8"),
        ({"size": 7.0}, "not 7.0"),
        ({"variant": "full-board", "size": 13}, "size 7 or 10, not 13"),
        ({"black": {"z9": "A"}}, "there is no 'z9'"),
        ({"black": {"a1": "A"}, "white": {"a1": "B"}}, "a1 holds two stones"),
        ({"black": {"a1": "7"}}, "'7' is not a stone in standard"),
        ({"black": {"a1": "AB"}}, "'AB' is not a stone"),
        ({"black": []}, "must map cells to stones"),
        ({"rack": "ABCDE"}, "at most 4 stones"),
        ({"pool": "."}, "'.' is not a stone"),
        ({"to_move": "red"}, "black or white"),
    ],
)
def test_a_bad_position_says_what_is_wrong(fields, message):
    with pytest.raises(InvalidPosition, match=message):
        Position.from_json(standard(7).to_json() | fields)


def test_the_text_board():
    assert str(standard(7, black={"a3": "C"}, white={"b3": "A"}, rack="TESA", pool="NRIO")) == (
        "             1  .\n"
        "           2  .   .\n"
        "         3 [C] (A)  .\n"
        "       4  .   .   .   .\n"
        "     5  .   .   .   .   .\n"
        "   6  .   .   .   .   .   .\n"
        " 7  .   .   .   .   .   .   .\n"
        "  a   b   c   d   e   f   g\n"
        "Rack: T E S A   Pool: N R I O\n"
        "Black to move. [Black] (White)"
    )


def test_the_word_list_is_whole():
    assert len(set(ENGLISH.words)) == 274_932


def test_the_public_names():
    rules = {"Colour", "Game", "IllegalMove", "InvalidPosition", "Move", "Position"}
    assert set(wyps.__all__) == rules | {"Outcomes", "Thought", "evaluate", "think"}
