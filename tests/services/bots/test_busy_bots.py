"""The bots' queue with a long line of turns, none of which a worker can take."""

from tests.support.client import ok, refused
from tests.support.overload import overloaded_bots


def test_a_new_game_against_a_bot_is_refused_while_others_go_on(stack, ada, bob):
    running = ada.challenge("bot-club")
    with overloaded_bots(stack):
        answer = ada.post("/games", opponent="bot-club", variant="standard", size=7)
        assert "too busy to play another game" in refused(answer, 503)
        assert 12 <= int(answer.headers["Retry-After"]) <= 60
        assert stack.metric("wyps_bot_workers_wanted") >= 10
        assert ada.await_turn(ada.move(running))["ply"] == 2
        assert ada.start_game(bob)["status"] == "playing"
        assert ok(ada.get(f"/games/{running['id']}/legal-moves"))["count"]
    assert ada.challenge("bot-club")["status"] == "playing"


def test_a_bots_move_has_its_effort_and_a_persons_has_none(ada):
    game = ada.await_turn(ada.move(ada.challenge("bot-club")))
    assert [move["effort"] for move in ada.read(f"/games/{game['id']}/moves")["items"]] == [None, 1]
