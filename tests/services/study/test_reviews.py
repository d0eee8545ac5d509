import pytest

from tests.support.client import ok, refused
from tests.support.organiser import Cup
from tests.support.positions import modern, standard
from tests.support.stack import eventually
from wyps import Position
from wyps._engine.board import board_of
from wyps._engine.bots.fallback import simple_move
from wyps._engine.symmetry import look_alike
from wyps._services.study.reviews import Ply, findings

ALMOST = {f"a{row}": "E" for row in range(1, 7)}


def down_the_left_side(ada, bob):
    """Ada lays a1 to a6, plays elsewhere instead of winning, and then wins."""
    game = ada.start_game(bob)
    hers = ["a1", "a2", "a3", "a4", "a5", "a6", "d4", "a7"]
    for cells in zip(hers, ["g7", "f7", "e7", "d7", "f6", "e6", "e5", None], strict=True):
        for player, cell in zip((ada, bob), filter(None, cells), strict=False):
            game = ok(player.send(game, f"{game['position']['rack'][0]}:{cell}"), 201)
    return game


def test_a_review_is_made_once_and_shows_the_chances_and_a_missed_win(stack, api, ada, bob):
    game = down_the_left_side(ada, bob)
    path = f"/games/{game['id']}/review"
    assert api.read(path)["status"] == "none"
    assert ok(ada.post(path))["status"] == "pending"
    review = eventually(lambda: (now := api.read(path))["status"] == "done" and now, 120)
    assert (len(review["chances"]), review["chances"][-1]) == (game["ply"] + 1, 1)
    assert 0.1 < review["chances"][0] < 0.9
    (missed,) = (moment for moment in review["moments"] if moment["ply"] == 12)
    before = Position.from_json(api.read(f"/games/{game['id']}", ply=12)["position"])
    assert (missed["kind"], before.play(missed["better"]).winner) == ("missed-win", "black")
    assert ok(bob.post(path)) == review
    assert not stack.sql("SELECT 1 FROM jobs WHERE stream = %s", game["id"])


def test_a_running_game_is_not_reviewed(ada, bob):
    game = ada.start_game(bob)
    assert "once it is over" in refused(ada.post(f"/games/{game['id']}/review"), 409)
    refused(ada.get("/games/none/review"), 404)


def test_a_turning_point_is_a_worse_move_after_which_the_chances_fall():
    start = standard(7, rack="TESA", pool="NRIO")
    moves = ("T:a1", "E:a2")
    positions = [start, start.play(moves[0]), start.play(moves[0]).play(moves[1])]
    found = findings(positions, moves, [Ply("T:c5", 0.4), Ply("E:a2", 0.5), Ply("S:c5", 0.5)])
    (moment,) = found["moments"]
    assert (moment["ply"], moment["kind"], moment["better"]) == (0, "turning-point", "T:c5")
    assert moment["lost"] == pytest.approx(found["chances"][0] - found["chances"][1], abs=0.002)


def test_a_stored_value_keeps_the_chance_that_it_had_when_it_was_found():
    start = modern(black={"a1": "E"})
    assert findings([start], (), [Ply("T:c5", 0.4)])["chances"] == [0.781]
    assert findings([start], (), [Ply("T:c5", 0.4, slope=2)])["chances"] == [0.7]


def test_the_engine_finds_the_win_in_a_position_that_was_set_up(ada):
    position = standard(7, white=ALMOST, to_move="white", rack="TSAO")
    analysis = ok(ada.post("/analysis", position=position.to_json()))
    assert (analysis["chance"], position.play(analysis["moves"][0]["move"]).winner) == (0, "white")


def test_a_branch_is_played_and_drawn_without_a_token(api):
    position = standard(7, rack="TESA", pool="NRIO").to_json()
    tried = ok(api.post("/positions", position=position, move="at a1 a2"))
    assert (tried["move"], tried["position"]["rack"]) == ("AT:a1-a2", "ESNR")
    assert len(tried["position"]["pool"]) == 4
    assert "do not touch" in refused(
        api.post("/positions", position=position, move="AT:a1-a3"), 422
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"size": 8}, "size 7, 10, 13 or 16"),
        ({"variant": []}, "the variant must be"),
        ({"black": {"a1": "Q", "a2": "Q"}}, "only 1 of Q"),
        ({"rack": ""}, "the rack is empty"),
    ],
)
def test_a_position_that_cannot_be_is_refused(ada, change, cause):
    position = standard(7, rack="TESA").to_json() | change
    assert cause in refused(ada.post("/analysis", position=position), 422)


def mirrored(stones):
    return {
        f"{chr(96 + int(c[1:]) - ord(c[0]) + 97)}{c[1:]}": letter for c, letter in stones.items()
    }


def rotated(stones):
    board = board_of(7)
    places = {cell: board.places[board.numbers[cell]] for cell in stones}
    turned = {cell: (6 - column, row - column) for cell, (row, column) in places.items()}
    return {board.names[board.places.index(turned[cell])]: stones[cell] for cell in stones}


def test_the_board_of_a_running_rated_game_is_refused_in_any_disguise(ada, bob):
    game = ada.start_game(bob)
    game = bob.move(ada.move(game))
    now = game["position"]
    black, white = now["black"], now["white"]
    for disguise in (
        {},
        {"black": mirrored(black), "white": mirrored(white)},
        {"black": rotated(black), "white": rotated(white), "rack": now["rack"][::-1]},
        {"black": white, "white": black, "to_move": "white", "pool": ""},
        {"variant": "full-board"},
    ):
        assert "rated game" in refused(ada.post("/analysis", position=now | disguise), 403)
    ok(ada.send(game, simple_move(Position.from_json(now))), 201)
    assert ok(ada.post("/analysis", position=now))["moves"]


def test_an_unrated_tournament_game_is_refused_until_it_is_over(stack, ada):
    cup = Cup(stack, "round-robin", field=2, rated=False).start()
    (pairing,) = cup.running()
    black, white = cup.player(pairing["black"]), cup.player(pairing["white"])
    game = white.move(black.move(cup.game(pairing)))
    assert not game["rated"]
    assert "tournament game" in refused(ada.post("/analysis", position=game["position"]), 403)
    stack.settle()
    assert "tournament game" in refused(black.post("/analysis", position=game["position"]), 403)
    ok(black.post(f"/games/{game['id']}/resign"))
    assert ok(black.post("/analysis", position=game["position"]))["moves"]


def test_an_unrated_game_can_be_analysed_while_it_runs(ada, bob):
    game = bob.move(ada.move(ada.start_game(bob, rated=False)))
    assert ok(ada.post("/analysis", position=game["position"]))["moves"]


def test_boards_that_differ_are_not_taken_for_one():
    one = standard(7, black={"a1": "A", "a2": "T"}, white={"b2": "E"})
    assert not look_alike(one, standard(7, black={"a1": "T", "a2": "A"}, white={"b2": "E"}))
    assert not look_alike(one, standard(7, black={"a1": "A"}, white={"a2": "T", "b2": "E"}))
    assert not look_alike(standard(7, rack="TES"), standard(7, rack="TEA"))
    assert look_alike(standard(7, rack="TES"), standard(7, rack="SET"))
