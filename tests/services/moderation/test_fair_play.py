from types import SimpleNamespace

import pytest
import requests

from tests.support.cheats import play_series, play_with_help
from tests.support.client import PASSWORD, Client, ok, refused
from tests.support.moderators import sanction
from tests.support.organiser import Cup
from tests.support.stack import eventually
from wyps._services.core.bot_capacity import REVIEW_PRIORITY
from wyps._services.moderation.fair_play import measures, measuring, scope
from wyps._services.moderation.fair_play import report as reporting
from wyps._services.web.http.fields import rfc3339


def path_of(player):
    return f"/players/{player.name}/fair-play"


def report(reader, player, **query):
    return eventually(
        lambda: (found := reader.read(path_of(player), **query))["status"] == "ready" and found
    )


def short_game(player, other, **terms):
    game = other.move(player.move(player.start_game(other, **terms)))
    return ok(other.post(f"/games/{game['id']}/resign"))


def page_for(reader, path):
    with requests.Session() as session:
        session.trust_env = False
        return session.get(reader.url + path, headers={"Authorization": f"Bearer {reader.token}"})


def id_of(stack, player):
    return stack.sql("SELECT id FROM players WHERE name = %s", player.name)[0][0]


def rows_of(stack, id):
    return stack.sql("SELECT count(*) FROM move_measures WHERE player = %s", id)[0][0]


@pytest.fixture(scope="module")
def series(stack):
    cheat, honest = Client(stack.url).sign_up(), Client(stack.url).sign_up()
    return cheat, honest, play_series(cheat, honest)


def test_a_word_finder_shows_and_nothing_is_punished(stack, moderator, series):
    cheat, honest, games = series
    stack.settle()
    before = cheat.read("/inbox")
    asked = ok(moderator.post(path_of(cheat)))
    assert (asked["status"], asked["concern"], asked["judged"]) == ("pending", "none", None)
    found = report(moderator, cheat)
    assert (found["concern"], found["games"]) == ("strong", len(games))
    assert found["moves"] == sum((game["ply"] + 1) // 2 for game in games)
    assert "simulations, and not on people" in found["caveat"]
    hardness = next(f for f in found["judged"]["figures"] if f["name"] == "hardness")
    assert hardness["low"] < hardness["typical"] < hardness["high"] < hardness["value"]
    for move in found["judged"]["weightiest"]:
        then = cheat.read(f"/games/{move['game']}", ply=move["ply"])
        assert (then["moves"][-1], then["position"]) == (move["move"], move["position"])
        assert move["ply"] % 2 == 1
        assert move["weight"] > 1
    page = page_for(moderator, path_of(cheat)).text
    assert ">strong</span>" in page
    assert found["caveat"] in page
    assert page_for(honest, path_of(cheat)).status_code == 403
    assert report(moderator, honest)["concern"] == "none"
    assert cheat.read(f"/players/{cheat.name}/sanctions")["items"] == []
    assert [cheat.game(game)["reason"] for game in games] == ["connection"] * len(games)
    assert cheat.read("/inbox") == before


def test_too_few_moves_give_no_concern(moderator, series):
    cheat, _, games = series
    found = report(moderator, cheat, since=games[-2]["created_at"])
    assert (found["games"], found["concern"], found["judged"]) == (2, "none", None)
    assert report(moderator, cheat, until=games[0]["created_at"])["games"] == 1


def test_a_full_report_says_where_the_earlier_games_begin(stack, moderator, series, monkeypatch):
    cheat, _, games = series
    report(moderator, cheat)
    monkeypatch.setattr(scope, "MOST_GAMES", 10)
    monkeypatch.setattr(reporting, "GAMES_JUDGED_TOGETHER", 4)
    with stack.connect() as connection:
        reader = SimpleNamespace(begin=lambda: connection)
        latest = reporting.on(reader, id_of(stack, moderator), cheat.name, {})
    earlier = report(moderator, cheat, until=rfc3339(latest["earlier"]))
    assert (latest["games"], earlier["games"], earlier["earlier"]) == (10, len(games) - 5, None)


def test_the_evidence_outlasts_a_sanction(moderator, series):
    cheat = series[0]
    before = report(moderator, cheat)
    sanction(moderator, cheat, "cheating")
    after = report(moderator, cheat)
    assert (after["concern"], after["moves"]) == ("strong", before["moves"])


def test_a_running_game_is_not_measured_until_it_is_over(moderator, ada, bob):
    game = bob.move(ada.move(ada.start_game(bob)))
    assert ok(moderator.post(path_of(ada)))["status"] == "ready"
    assert report(moderator, ada)["moves"] == 0
    ok(bob.post(f"/games/{game['id']}/resign"))
    assert report(moderator, ada)["moves"] == 1


def test_other_variants_are_shown_and_not_judged(moderator, ada, bob):
    short_game(ada, bob, variant="arithmetic")
    (other,) = report(moderator, ada)["uncalibrated"]
    assert (other["variant"], other["moves"]) == ("arithmetic", 1)
    assert "rare_words" not in [figure["name"] for figure in other["figures"]]
    assert {figure["typical"] for figure in other["figures"]} == {None}
    assert "Not calibrated" in page_for(moderator, path_of(ada)).text


def test_a_director_sees_only_their_own_competitions_games(stack, api, moderator, ada, bob):
    cups = [Cup(stack, "round-robin") for _ in range(2)]
    for cup in cups:
        cup.enter(ada), cup.enter(bob)
        cup.start().finish_round()
    short_game(ada, bob)
    own, other = cups
    assert report(moderator, ada)["games"] == 3
    assert report(moderator, ada, tournament=own.id)["games"] == 1
    assert report(own.director, ada)["games"] == 1
    refused(own.director.get(path_of(ada), tournament=other.id), 403)
    refused(own.director.get(path_of(moderator)), 403)
    for stranger in (ada, bob):
        refused(stranger.get(path_of(ada)), 403)
        refused(stranger.post(path_of(ada)), 403)
    refused(api.get(path_of(ada)), 401)
    refused(moderator.get("/players/nobody-at-all/fair-play"), 404)
    refused(moderator.get(path_of(ada), since="yesterday"), 422)


def test_a_leagues_director_sees_its_divisions_games(stack, api, ada, bob):
    director = api.sign_up()
    league = ok(director.post("/leagues", name="League", variant="standard", size=7), 201)["id"]
    for player in (ada, bob):
        ok(player.post(f"/leagues/{league}/join"))
    ok(director.post(f"/leagues/{league}/start"))
    stack.settle()
    game = ada.read_all("/games", player=ada.name, status="playing")[0]
    black, white = (ada, bob) if game["black"] == ada.name else (bob, ada)
    ok(black.post(f"/games/{white.move(black.move(game))['id']}/resign"))
    short_game(ada, bob)
    assert report(director, ada)["games"] == 1
    rulings = f"/tournaments/{game['tournament']}/direct/{game['id']}"
    for path in (f"/leagues/{league}/direct", rulings):
        assert path_of(ada) in page_for(director, path).text


def test_evidence_is_in_no_download_and_goes_with_the_account(stack, moderator, ada, bob):
    game, id = short_game(ada, bob), id_of(stack, ada)
    assert report(moderator, ada)["moves"] == rows_of(stack, id) == 1
    assert "move_measures" not in ada.read("/me/data")
    assert ada.request("DELETE", "/me", json={"password": PASSWORD}).ok
    refused(moderator.post(f"/players/{bob.game(game)['black']}/fair-play"), 404)
    assert rows_of(stack, id) == 0
    assert report(moderator, bob)["moves"] == 1


def test_measures_of_another_version_are_made_again(stack, moderator, ada, bob):
    short_game(ada, bob)
    report(moderator, ada)
    id = id_of(stack, ada)
    stack.sql("UPDATE move_measures SET version = 0, moves = '[1]' WHERE player = %s", id)
    assert report(moderator, ada)["moves"] == 1


def test_a_worker_stops_between_moves_and_resumes(stack, moderator, ada, bob, monkeypatch):
    play_with_help(ada.start_game(bob), ada, bob)
    report(moderator, ada)
    id, calls = id_of(stack, ada), []
    monkeypatch.setattr(measuring, "_SECONDS_AT_A_TIME", -1)
    with stack.connect() as connection:
        game, *_ = stack.sql("SELECT game FROM move_measures WHERE player = %s", id)[0]
        whole = measures.read(connection, id, [game])
        measures.keep(connection, id, game, [], is_done=False)
        worker = SimpleNamespace(
            begin=lambda: connection, enqueue=lambda *_, priority: calls.append(priority)
        )
        while measures.waiting(connection, id):
            measuring.measure_moves(worker, id)
        assert measures.read(connection, id, [game]) == whole
    assert calls == [REVIEW_PRIORITY] * len(whole[game])
