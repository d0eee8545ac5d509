from tests.support.client import ok


def test_a_game_gives_the_changes_that_its_players_histories_have(stack, ada, bob):
    game = bob.move(ada.move(ada.start_game(bob, rated=True)))
    path = f"/games/{game['id']}/ratings"
    assert ada.read(path) == {"status": "none", "black": None, "white": None}
    ok(bob.post(f"/games/{game['id']}/resign"))
    stack.settle()
    black, white = (p.read(f"/players/{p.name}/ratings/standard")["items"][0] for p in (ada, bob))
    assert ada.read(path) == {"status": "done", "black": black, "white": white}
    assert black["change"] > 0 > white["change"]


def test_a_rated_game_that_was_too_short_to_count_is_not_pending(ada, bob):
    game = ada.start_game(bob, rated=True)
    ok(bob.post(f"/games/{game['id']}/resign"))
    assert ada.read(f"/games/{game['id']}/ratings")["status"] == "none"
