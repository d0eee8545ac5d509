import json
from datetime import UTC, datetime, timedelta

from tests.support.client import ok, refused


def test_each_move_has_its_time_and_stones_and_the_text_replays(api, ada, bob):
    start = ada.start_game(bob, clock={"initial": 600, "increment": 5})
    game = bob.move(ada.move(start))
    moves = api.read(f"/games/{game['id']}/moves")["items"]
    assert [(m["ply"], m["colour"], m["move"]) for m in moves] == [
        (1, "black", game["moves"][0]),
        (2, "white", game["moves"][1]),
    ]
    after_one = api.read(f"/games/{game['id']}", ply=1)["position"]
    assert (moves[0]["rack"], moves[0]["placed"]) == (start["position"]["rack"], after_one["black"])
    assert after_one["pool"].endswith(moves[0]["drawn"][-4:])
    assert start["started_at"] <= moves[0]["time"] <= moves[1]["time"]
    assert moves[1]["left"] == game["clock"]["white"] == round(605 - moves[1]["spent"], 3)
    text = api.get(f"/games/{game['id']}/export.txt").text
    assert f"Black: {ada.name}\nWhite: {bob.name}\n" in text
    assert [line.split()[1] for line in text.split("\n\n")[1].splitlines()] == game["moves"]


def test_a_players_games_by_opponent_variant_date_and_result(terminal, stack, api, ada, bob):
    won, lost = ada.start_game(bob), ada.start_game(api.sign_up(), variant="prime", colour="white")
    bob.move(ada.move(won))
    ok(bob.post(f"/games/{won['id']}/resign"))
    ok(ada.post(f"/games/{lost['id']}/resign"))
    declined = ada.challenge(bob.name)
    ok(bob.post(f"/games/{declined['id']}/decline"))
    stack.settle()

    def found(**query):
        return [game["id"] for game in api.read_all("/games", player=ada.name, limit=2, **query)]

    everything = [declined["id"], lost["id"], won["id"]]
    first, last = (datetime.fromisoformat(g["created_at"]).date() for g in (won, declined))
    assert found(opponent=bob.name) == [declined["id"], won["id"]]
    assert [found(result=result)[0] for result in ("none", "lost", "won")] == everything
    assert found(variant="prime") == found(since=lost["created_at"], until=lost["created_at"])
    assert found(since=first, until=last) == everything
    assert found(until=first - timedelta(1)) == found(since=datetime.now(UTC).isoformat()) == []
    assert "needs `player`" in refused(api.get("/games", result="won"), 422)
    (change,) = api.read(f"/players/{ada.name}/ratings/standard")["items"]
    assert (change["game"], change["result"]) == (won["id"], "won")

    history = api.get(f"/players/{ada.name}/history").content
    assert [json.loads(line)["stream"][5:] for line in history.splitlines()] == everything
    assert "All 3 records verify" in terminal("verify", history)
    assert "Variant: prime" in terminal("show", history, "--game", lost["id"])
    assert api.get(f"/players/{ada.name}/history", result="won").text.count("\n") == 1
