from pathlib import Path

import pytest

from tests.support.client import PASSWORD, ok, refused
from tests.support.forgery import fault_in, signed_afresh
from tests.support.moderators import new_moderator, notices, sanction, upload
from tests.support.organiser import Cup, pairings
from wyps._events import store
from wyps._services.audit.streams import audit_range
from wyps._services.core.backend import Backend
from wyps._services.core.settings import Settings
from wyps._services.moderation import cheating, sanctioning
from wyps._services.players import queries as players


def beat(winner, loser):
    game = loser.move(winner.move(winner.start_game(loser)))
    return ok(loser.post(f"/games/{game['id']}/resign"))


def rating(player):
    shown = player.read("/me")["ratings"]["standard"]
    return shown["rating"], shown["games"]


def is_on_the_leaderboard(player):
    leaders = player.read_all("/leaderboards/standard", provisional="true", limit=200)
    return player.name in [leader["name"] for leader in leaders]


def faults(stack, *streams):
    """What `wyps audit` finds in these streams."""
    stack.settle()
    with stack.connect() as connection, store.snapshot(connection):
        return [
            f for stream in streams for f in audit_range(connection, stream[:-1], stream).faults
        ]


def faults_in(stack, cup):
    games = cup.anyone.read_all("/games", tournament=cup.id)
    return faults(stack, f"tournament/{cup.id}", *(f"game/{game['id']}" for game in games))


def test_games_are_annulled_and_refunded_and_come_back(stack, api, moderator, ada, bob, terminal):
    honest = beat(ada, bob)
    stack.settle()
    before, since = rating(bob), stack.time_in(0)
    won, running, offered = (
        [beat(ada, bob), beat(ada, bob)],
        ada.start_game(bob),
        ada.challenge(None),
    )
    stack.settle()
    after = rating(bob)
    assert is_on_the_leaderboard(ada)

    lift = sanction(moderator, ada, "cheating", "An engine chose the moves", since=since)
    assert sanction(moderator, ada, "cheating", since=since) == lift
    refused(moderator.post(f"/players/{ada.name}/sanctions", kind="cheating", reason="All"), 409)
    games = [honest, *won, running, offered]
    streams = [f"game/{game['id']}" for game in games]
    assert faults(stack, *streams) == []
    reasons = [api.game(game)["reason"] for game in games]
    assert reasons == ["resignation", "annulled", "annulled", "annulled", "cancelled"]
    assert rating(bob) == before != after
    assert len(notices(bob, "refund")) == len(notices(ada, "sanctioned")) == 1
    assert not is_on_the_leaderboard(ada)
    for game in (won[0], running):
        said = terminal("verify", api.read(f"/games/{game['id']}/record"))
        assert f"{moderator.name}, as a moderator, ruled that nobody won (annulled)" in said
        assert "Reason: An engine chose the moves" in said
        assert f"That {moderator.name} was a moderator" in said.partition("Not checked")[2]
        assert not {"director", "tournament"}.intersection(said.split())
    assert "An engine chose the moves" in stack.page(f"/games/{running['id']}").text
    refused(ada.post("/games", opponent=bob.name, variant="standard", size=7), 403)
    refused(ada.post(f"/games/{bob.challenge(None)['id']}/accept"), 403)
    assert ada.read(f"/players/{ada.name}/sanctions")["items"][0]["annulled"] == 3
    refused(bob.get(f"/players/{ada.name}/sanctions"), 403)

    for _ in range(2):
        assert ok(moderator.post(lift, reason="A mistake"))["lifted_by"] == moderator.name
    assert faults(stack, *streams) == []
    assert [api.game(game)["winner"] for game in games] == ["black"] * 3 + [None] * 2
    assert rating(bob) == (pytest.approx(after[0], abs=0.5), 3)
    assert is_on_the_leaderboard(ada)
    assert len(notices(bob, "games-restored")) == 1
    record = api.read(f"/games/{won[0]['id']}/record")
    assert "Reason: A mistake" in terminal("verify", record)
    record["events"][-1]["body"]["winner"] = "white"
    assert "a result that it never had" in fault_in(signed_afresh(record))
    del record["events"][-1]
    record["events"][-1]["body"]["act"] = None
    assert "has no director" in fault_in(signed_afresh(record))


@pytest.mark.parametrize("format", ["round-robin", "knockout"])
def test_a_finished_tournament_loses_its_winner_and_gets_them_back(
    stack, api, moderator, terminal, format
):
    cup = Cup(stack, format, field=3).start()
    played, (cheat, second, _) = cup.play_out(), cup.players
    assert played["podium"][0] == cheat.name

    lift = sanction(moderator, cheat, "cheating")
    now = cup.now()
    assert (now["status"], now["standings"][0]["player"]) == ("finished", second.name)
    assert cheat.name not in now["podium"]
    assert api.read(f"/players/{cheat.name}/trophies")["items"] == []
    assert rating(second)[1] == 1
    assert "as a moderator" in terminal("verify", api.read(f"{cup.path}/record"))

    ok(moderator.post(lift, reason="A mistake"))
    now = cup.now()
    assert (now["status"], now["podium"]) == ("finished", played["podium"])
    assert cup.points() == ([2, 1, 0] if format == "round-robin" else [1, 1, 0])
    assert len(api.read(f"/players/{cheat.name}/trophies")["items"]) == 1
    assert (rating(second)[1], faults_in(stack, cup)) == (2, [])


def test_earlier_trophies_go_too_until_it_is_lifted(stack, api, moderator):
    cup = Cup(stack, "round-robin", field=2).start()
    podium, winner = cup.play_out()["podium"], cup.players[0]
    lift = sanction(moderator, winner, "cheating", since=stack.time_in(0))
    trophies = f"/players/{winner.name}/trophies"
    assert (cup.now()["podium"], api.read(trophies)["items"]) == (podium, [])
    ok(moderator.post(lift, reason="A mistake"))
    assert len(api.read(trophies)["items"]) == 1


def test_final_results_yield_to_a_sanction_and_outlast_everyone_who_had_a_hand_in_them(
    stack, api, moderator, terminal
):
    cup, judge = Cup(stack, "round-robin", field=2).start(), new_moderator(stack)
    (cheat, honest), game = cup.players, pairings(cup.play_out())[0]["game"]
    ok(cup.direct("final"))
    lift = sanction(judge, cheat, "cheating")
    ok(cheat.post(f"{cup.path}/appeals", game=game, reason="I had no help"), 201)
    for account in (judge, cup.director):
        assert account.request("DELETE", "/me", json={"password": PASSWORD}).status_code == 204
    assert cup.points() == [0, 0]
    ok(moderator.post(lift, reason="A mistake"))
    assert (cup.points(), rating(honest)[1], faults_in(stack, cup)) == ([1, 0], 1, [])
    said = terminal("verify", api.read(f"{cup.path}/record"))
    assert "declared final" in said
    assert judge.name not in said


def test_running_competitions_go_on_without_the_cheat(stack, api, moderator):
    cup = Cup(stack, "swiss", field=4, rounds=3).start()
    cheat = cup.players[0]
    cup.finish_round()
    league = ok(cup.director.post("/leagues", name="League", variant="standard", size=7), 201)["id"]
    for player in cup.players[:3]:
        ok(player.post(f"/leagues/{league}/join"))
    ok(cup.director.post(f"/leagues/{league}/start"))
    stack.settle()

    def standing():
        entry = next(each for each in cup.now()["entrants"] if each["name"] == cheat.name)
        return entry["status"], cup.points()[0], api.read(f"/leagues/{league}")["players"]

    lift = sanction(moderator, cheat, "cheating")
    assert standing() == ("removed", 0, 2)
    assert {game["reason"] for game in api.read_all("/games", player=cheat.name)} == {"annulled"}
    refused(cup.direct("admit", player=cheat.name), 403)
    refused(cheat.post(f"{Cup(stack, 'swiss').path}/join"), 403)
    own = ok(cheat.post("/leagues", name="Mine", variant="standard", size=7), 201)["id"]
    refused(upload(cheat, f"/leagues/{own}", cheat.name), 403)
    ok(moderator.post(lift, reason="A mistake"))
    assert standing() == ("entered", 1, 3)
    assert faults_in(stack, cup) == faults(stack, f"league/{league}") == []


def test_a_moderator_can_be_among_the_opponents(stack, moderator, ada):
    game = beat(ada, moderator)
    sanction(moderator, ada, "cheating")
    assert (ada.game(game)["reason"], faults(stack, f"game/{game['id']}")) == ("annulled", [])


def test_a_game_between_two_cheats_stays_annulled_until_both_are_cleared(moderator, ada, bob):
    game = beat(ada, bob)
    first, second = (sanction(moderator, player, "cheating") for player in (ada, bob))
    ok(moderator.post(first, reason="A mistake"))
    assert ada.game(game)["reason"] == "annulled"
    ok(moderator.post(second, reason="A mistake"))
    assert ada.game(game)["reason"] == "resignation"


def test_a_job_deals_with_the_games_beyond_the_first_batch(stack, moderator, ada, bob, monkeypatch):
    games = [beat(ada, bob) for _ in range(3)]
    monkeypatch.setattr(cheating, "BATCH", 1)
    with stack.connect() as connection:
        by = players.id_of(connection, moderator.name)
    with Backend(Settings(stack.database_url, stack.redis_url, Path(stack.data))) as backend:
        made = backend.transact(lambda t: sanctioning.impose(t, by, ada.name, "cheating", "Seen"))
        stack.settle()
        assert ({ada.game(game)["reason"] for game in games}, rating(bob)) == (
            {"annulled"},
            (1500, 0),
        )
        backend.transact(lambda t: sanctioning.lift(t, by, ada.name, made.id, "A mistake"))
    stack.settle()
    assert ({ada.game(game)["reason"] for game in games}, rating(bob)[1]) == ({"resignation"}, 3)


def test_erasure_takes_the_name_out_of_everything_and_brings_no_game_back(
    stack, api, moderator, ada, bob, terminal
):
    game, name = beat(ada, bob), ada.name
    chat = f"/games/{game['id']}/messages"
    ok(ada.post(chat, text="Easy"), 201)
    ok(bob.post(chat, text=f"That was odd, {name}"), 201)
    ok(bob.post("/reports", player=name, reason="Too good to be true"), 201)
    ok(api.sign_up().post("/reports", game=game["id"], reason=f"Look at {name}"), 201)
    ok(ada.post("/reports", player=bob.name, reason="A sore loser"), 201)
    ok(ada.put(f"/me/blocks/{bob.name}"))
    sanction(moderator, ada, "cheating", f"{name} used an engine")
    ok(moderator.post("/hide", player=name))
    data = ada.get("/me/data").text
    assert ("A sore loser" in data, "Easy" in data, "Too good" in data) == (True, True, False)

    assert ada.request("DELETE", "/me", json={"password": PASSWORD}).status_code == 204
    for (table,) in stack.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"):
        assert not stack.sql(f"SELECT FROM {table} AS t WHERE t::text LIKE %s", f"%{name}%"), table
    assert bob.read("/me/reports")["items"] == []
    assert [message["by"] for message in bob.read(chat)["items"]] == [bob.name]
    assert (api.game(game)["reason"], faults(stack, f"game/{game['id']}")) == ("annulled", [])
    assert "used an engine" in terminal("verify", api.read(f"/games/{game['id']}/record"))
