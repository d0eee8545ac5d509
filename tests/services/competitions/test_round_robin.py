from functools import partial
from itertools import combinations

import pytest

from tests.support.client import at_once, ok, refused
from tests.support.organiser import pairings, recount
from tests.support.stack import eventually
from wyps._services.competitions.tournaments.formats import berger


def create(director, **terms):
    terms = {"name": "Cup", "format": "round-robin", "variant": "standard", "size": 7} | terms
    return f"/tournaments/{ok(director.post('/tournaments', **terms), 201)['id']}"


def consistent(api, path):
    """The tournament, after checking that its standings agree with the results that it shows."""
    tournament = api.read(path)
    wins = recount(tournament)
    assert {
        row["player"]: row["points"] for row in tournament["standings"] if row["points"]
    } == wins
    return tournament


def test_the_berger_table_for_six():
    table = [" ".join(f"{a}{b}" for a, b in berger.pair("123456", round)) for round in range(1, 6)]
    assert table == ["16 25 34", "64 53 12", "26 31 45", "65 14 23", "36 42 51"]


@pytest.mark.parametrize("size", range(2, 14))
def test_everyone_meets_once_a_cycle_with_balanced_colours(size):
    players, length = [chr(65 + n) for n in range(size)], berger.rounds_in_cycle(size)
    rounds = [berger.pair(players, round + 1) for round in range(2 * length)]
    games = [
        [pair for round in half for pair in round if pair[1]]
        for half in (rounds[:length], rounds[length:])
    ]
    assert sorted(tuple(sorted(game)) for game in games[0]) == list(combinations(players, 2))
    assert sorted(games[1]) == sorted(game[::-1] for game in games[0])
    for player in players:
        assert abs(sum((black == player) - (white == player) for black, white in games[0])) <= 1


def test_people_and_bots_play_a_round_robin_to_its_table(api, ada, bob):
    path = create(bob, players=["bot-novice", "bot-champion"], cycles=2)
    ok(ada.post(f"{path}/join"))
    assert ok(bob.post(f"{path}/start"))["status"] == "playing"

    def play_on():
        tournament = consistent(api, path)
        assert all(
            p["winner"] or not p["white"] for r in tournament["rounds"][:-1] for p in r["pairings"]
        )
        for pairing in pairings(tournament):
            if pairing["game"] and not pairing["winner"] and ada.name in pairing.values():
                ada.play_out({"id": pairing["game"]})
        return tournament["status"] == "finished" and tournament

    final = eventually(play_on, 120)
    games = [pairing for pairing in pairings(final) if pairing["white"]]
    assert (len(final["rounds"]), len(games)) == (6, 6)
    for pairing in games:
        game = api.read(f"/games/{pairing['game']}")
        assert all(game[field] == pairing[field] for field in ("black", "white", "winner"))
    points = [row["points"] for row in final["standings"]]
    assert (sum(points), points, final["standings"][0]["rank"]) == (
        6,
        sorted(points, reverse=True),
        1,
    )
    assert bob.name not in [entrant["name"] for entrant in final["entrants"]]


def test_joining_and_starting_twice_give_one_entry_and_one_set_of_games(stack, api, ada, bob):
    path = create(ada)
    for answer in at_once(*(partial(player.post, f"{path}/join") for player in [ada, bob] * 4)):
        ok(answer)
    for answer in at_once(*[partial(ada.post, f"{path}/start")] * 4):
        ok(answer)
    stack.settle()
    tournament = api.read(path)
    assert (len(tournament["entrants"]), len(pairings(tournament))) == (2, 1)
    assert len(api.read_all("/games", tournament=tournament["id"])) == 1


def test_withdrawing_forfeits_the_running_game_and_those_to_come(stack, api, ada):
    path = create(ada, players=["bot-novice", "bot-casual", "bot-club"])
    ok(ada.post(f"{path}/join"))
    ok(ada.post(f"{path}/start"))
    stack.settle()
    for _ in range(2):
        ok(ada.post(f"{path}/withdraw"))
    final = eventually(lambda: (now := consistent(api, path))["status"] == "finished" and now)
    assert [p["reason"] for p in pairings(final) if ada.name in p.values()] == ["forfeit"] * 3
    assert final["standings"][-1]["player"] == ada.name


def test_who_may_do_what_and_when(api, ada, bob):
    path = create(ada, players=["bot-novice"])
    assert "too few players" in refused(ada.post(f"{path}/start"), 409)
    ok(bob.post(f"{path}/join"))
    assert len(ok(bob.post(f"{path}/withdraw"))["entrants"]) == 1
    ok(bob.post(f"{path}/join"))
    refused(bob.post(f"{path}/start"), 403)
    ok(ada.post(f"{path}/start"))
    assert "late entries" in refused(ada.post(f"{path}/join"), 409)
    terms = {"name": "Cup", "format": "round-robin", "variant": "standard", "size": 7}
    assert "only house bots" in refused(ada.post("/tournaments", **terms, players=[bob.name]), 422)


def test_tournaments_are_listed_and_filtered(stack, api, ada, bob):
    paths = [
        create(ada, name=f"<b>Cup {n}</b>", variant=v)
        for n, v in enumerate(["prime", "standard"] * 2)
    ]
    ok(bob.post(f"{paths[1]}/join"))
    stack.settle()

    def listed(**filters):
        found = api.read_all("/tournaments", director=ada.name, limit=3, **filters)
        return [tournament["name"][7] for tournament in found]

    assert listed() == listed(status="open", format="round-robin") == list("3210")
    assert (listed(variant="prime"), listed(player=bob.name)) == (["2", "0"], ["1"])
    assert listed(status="finished") == []
