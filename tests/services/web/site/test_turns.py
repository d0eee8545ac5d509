from wyps._services.web.site import turns


def game(id, left=None, ply=4, limit=None):
    clock = left and {"initial": 9000, "black": left, "running_since": 1000}
    fields = {"status": "playing", "position": {"to_move": "black"}, "created_at": 0}
    return {"id": id, "clock": clock, "ply": ply, "first_move_within": limit} | fields


def test_next_goes_round_every_game_in_order_of_urgency():
    waiting, visited = [game("a"), game("b", 500), game("c"), game("d", 100)], ["just moved here"]
    for _ in range(5):
        visited.append(turns.next_after(waiting, visited[-1]))
    assert visited[1:] == ["d", "b", "a", "c", "d"]
    assert turns.next_after(waiting[:1], "a") is None


def test_a_first_move_is_due_at_its_own_limit():
    games = [game("a", 9000, ply, limit=300) for ply in (0, 2)] + [game("b")]
    assert list(map(turns.flag_falls, games)) == [1300, 10_000, None]
