from tests.support.client import ok


def inbox(stack, player):
    stack.settle()
    return [(notice["kind"], notice["read"]) for notice in player.read_all("/inbox")]


def test_an_invitation_is_not_new_once_it_is_answered_or_cancelled(stack, ada, bob):
    games = [ada.challenge(bob.name)["id"] for _ in range(3)]
    assert inbox(stack, bob) == [("invitation", False)] * 3
    for id, (player, act) in zip(
        games, ((bob, "accept"), (bob, "decline"), (ada, "cancel")), strict=True
    ):
        ok(player.post(f"/games/{id}/{act}"))
    assert inbox(stack, bob) == [("invitation", True)] * 3
    assert sorted(inbox(stack, ada)) == [("challenge-declined", False), ("your-move", False)]


def test_the_end_of_a_game_is_news_to_the_player_who_did_not_end_it(stack, ada, bob):
    game = ada.start_game(bob)
    ok(bob.post(f"/games/{game['id']}/resign"))
    assert (inbox(stack, ada), inbox(stack, bob)[0]) == ([("game-won", False)], ("game-lost", True))
    (notice,) = ada.read_all("/inbox")
    assert (notice["game"], notice["text"]) == (
        game["id"],
        f"You won your game against {bob.name}.",
    )
