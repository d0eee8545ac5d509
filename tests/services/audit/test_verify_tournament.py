from copy import deepcopy

import pytest

from tests.support.client import Client, ok, refused
from tests.support.forgery import fault_in, first, signed_afresh
from tests.support.organiser import Cup


@pytest.fixture(scope="module")
def swiss(stack):
    """Five players, and one of each kind of ruling."""
    cup = Cup(stack, "swiss", 5, rounds=3).start()
    top, other = cup.running()
    ok(cup.direct(f"games/{top['game']}/time", seconds=90, colour="white", reason="Fire drill"))
    ok(cup.direct("clocks/stop"))
    ok(cup.direct("clocks/restart"))
    ok(cup.direct(f"games/{other['game']}/annul", replay=True, reason="Wrong room"))
    cup.finish_round()
    cup.finish_round()
    ok(cup.direct(f"games/{cup.running()[0]['game']}/ruling", winner="white", reason="Phone rang"))
    cup.play_out()
    cup.record = cup.anyone.read(f"{cup.path}/record")
    return cup


@pytest.fixture
def record(swiss):
    return deepcopy(swiss.record)


def test_it_recomputes_the_standings_and_lists_every_ruling(terminal, swiss, record):
    said = terminal("verify", record)
    assert "Rounds 1, 2, 3: paired again by gacrux" in said
    for row in swiss.now()["standings"]:
        assert f"{row['rank']}. {row['player']}: {row['points']} point" in said
    for entry in swiss.log():
        assert f"event {entry['version']}: {entry['by']} {entry['what']}" in said
    for reason in ("Fire drill", "Wrong room", "Phone rang"):
        assert f"Reason: {reason}" in said


def test_each_of_its_games_verifies_and_can_be_shown(terminal, swiss, record):
    assert len(record["games"]) == 7
    for log in record["games"]:
        id = log["stream"].removeprefix("game/")
        terminal("verify", swiss.anyone.read(f"/games/{id}/record"))
        shown = terminal("show", record, "--game", id)
        assert shown == swiss.anyone.get(f"/games/{id}/export.txt").text
    assert "choose one with --game" in terminal("show", record, status=2)


def test_a_rigged_pairing_fails(record):
    paired = first(record, "round-paired")
    one, other = paired["body"]["pairing"]["pairs"][:2]
    one["white"], other["white"] = other["white"], one["white"]
    fault = fault_in(signed_afresh(record))
    assert fault.startswith(f"event {paired['version']} of tournament/")
    assert "pairs round 1 otherwise" in fault


def test_another_pairers_round_is_checked_to_be_legal_and_it_says_so(terminal, record):
    one, two = [e["body"]["pairing"] for e in record["events"] if e["type"] == "round-paired"][:2]
    two["pairer"] = "gacrux 0.9"
    two["pairs"].reverse()
    assert "Round 2: made by another version of the pairer, gacrux 0.9" in terminal(
        "verify", signed_afresh(record)
    )
    del two["pairs"][0]
    assert "paired exactly once" in fault_in(signed_afresh(record))
    two["pairs"] = one["pairs"]
    assert "met already" in fault_in(signed_afresh(record))


def test_a_false_result_fails(record):
    result = first(record, "result-recorded")["body"]["result"]
    result["winner"] = "white" if result["winner"] == "black" else "black"
    assert "gives another result" in fault_in(signed_afresh(record))


@pytest.mark.parametrize("hidden", ["time-given", "clocks-set"])
def test_an_act_cannot_be_left_out_of_the_list(record, hidden):
    record["events"] = [event for event in record["events"] if event["type"] != hidden]
    assert "nothing in tournament/" in fault_in(signed_afresh(record))


def test_a_ruling_needs_a_director(record):
    ruling = next(e["body"] for e in record["events"] if "result" in e["body"] and e["body"]["act"])
    ruling["act"]["by"] = first(record, "player-entered")["body"]["player"]
    assert "no director" in fault_in(signed_afresh(record))
    ruling["act"], ruling["result"]["played"] = None, False
    assert "nothing in the tournament ends" in fault_in(signed_afresh(record))


def test_a_missing_extra_or_changed_game_or_reason_fails(record, api, ada):
    games, stranger = record["games"], api.read(f"/games/{ada.challenge(None)['id']}/record")
    assert "which is missing" in fault_in(signed_afresh(record | {"games": games[1:]}))
    assert "is no part of" in fault_in(signed_afresh(record | {"games": [*games, stranger]}))
    texts = {digest: text | {"text": "Lunch"} for digest, text in record["texts"].items()}
    assert "not the one that its event hashed" in fault_in(signed_afresh(record | {"texts": texts}))
    games[2]["events"][1]["body"]["drawn"] = "EEEEEEE"
    assert fault_in(record).startswith(f"event 2 of {games[2]['stream']}")


def test_standings_after_any_round(swiss):
    def table(**query):
        return swiss.anyone.read(f"{swiss.path}/standings", **query)

    after_one = table(round=1)
    assert (after_one["round"], after_one["complete"]) == (1, True)
    winners = {p[p["winner"] or "black"] for p in swiss.now()["rounds"][0]["pairings"]}
    assert {row["player"]: row["points"] for row in after_one["standings"]} == {
        player.name: int(player.name in winners) for player in swiss.players
    }
    assert {row["points"] for row in table(round=0)["standings"]} == {0}
    assert table(round=3)["standings"] == table()["standings"] == swiss.now()["standings"]
    assert "only round 3" in refused(swiss.anyone.get(f"{swiss.path}/standings", round=4), 422)


def test_a_season_verifies_with_its_promotions(terminal, stack):
    director = Client(stack.url).sign_up()
    members = {player.name: player for player in (director.sign_up() for _ in range(5))}
    terms = {"name": "Ladder", "variant": "standard", "size": 7, "group_size": 3}
    path = f"/leagues/{ok(director.post('/leagues', **terms), 201)['id']}"
    for member in members.values():
        ok(member.post(f"{path}/join"))
    ok(director.post(f"{path}/start"))
    stack.settle()
    assert "Still running: 4 games" in terminal("verify", director.read(f"{path}/seasons/1/record"))
    for member in members.values():
        for game in member.read_all("/games", player=member.name, status="playing"):
            member.post(f"/games/{game['id']}/resign")
        ok(member.post(f"{path}/confirm"))
    stack.settle()
    ok(director.post(f"{path}/start", season=2))
    stack.settle()

    record = director.read(f"{path}/seasons/1/record")
    said = terminal("verify", record)
    assert "Season 2 was placed from the tables below" in said
    assert "Standings of division 2, recomputed" in said
    assert "started season 2" in said
    assert "tables of season 1" in terminal("verify", director.read(f"{path}/seasons/2/record"))
    refused(director.get(f"{path}/seasons/3/record"), 404)
    for type, bodies, words in (
        ("league-ended", [{"status": "finished"}], "no director ended it"),
        ("member-joined", [{"player": f"{n}", "rating": 1} for n in range(512)], "no room"),
    ):
        added = [record["events"][-1] | {"type": type, "body": body} for body in bodies]
        assert words in fault_in(signed_afresh(record | {"events": record["events"] + added}))
    second = [event["body"] for event in record["events"] if event["type"] == "season-started"][1]
    upper, lower = (division["players"] for division in second["divisions"])
    upper[-1], lower[0] = lower[0], upper[-1]
    assert "give other divisions" in fault_in(signed_afresh(record))
    second["tables"][1]["players"].reverse()
    assert "ended in another order" in fault_in(signed_afresh(record))
    first(record, "league-created")["body"]["terms"]["group_size"] = 0
    assert "no room" in fault_in(signed_afresh(record))
