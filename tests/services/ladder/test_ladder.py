import sys
from collections import Counter
from random import Random

import pytest

from tests.support.client import PASSWORD, Client, ok, refused
from tests.support.stack import Service, eventually
from wyps._services.botkit.versions import version_of
from wyps._services.core.backend import Backend
from wyps._services.core.ids import new_id
from wyps._services.core.job_kinds import WHEN_IDLE
from wyps._services.core.settings import Settings
from wyps._services.games import commands as games
from wyps._services.ladder import commands, decide
from wyps._services.ladder.strengths import Contender, Wins, fit
from wyps._services.players import commands as accounts

A, B = Contender("a", "1"), Contender("b", "1")
CLUB, EXPERT = HOUSE = [Contender("bot-club", ""), Contender("bot-expert", "")]
ANCHORS = {"bot-club": 1500, "bot-expert": 1830}


def test_intervals_hold_the_true_rating_even_of_a_bot_that_never_met_an_anchor():
    truth, random, hits = {A: 1700, B: 1850, CLUB: 1500, EXPERT: 1830}, Random(1), Counter()
    for _ in range(300):
        results = []
        for one, other in [(A, CLUB), (A, EXPERT), (B, A)]:
            chance = 1 / (1 + 10 ** ((truth[other] - truth[one]) / 400))
            won = sum(random.random() < chance for _ in range(40))
            results += [Wins(one, other, won), Wins(other, one, 40 - won)]
        hits.update(c for c, s in fit(results, ANCHORS).items() if s.low <= truth[c] <= s.high)
    assert hits.keys() == {A, B}
    assert all(0.92 < count / 300 < 0.98 for count in hits.values())


def test_three_wins_in_four_are_191_points_and_a_clean_sweep_is_finite():
    assert fit([Wins(A, CLUB, 3000), Wins(CLUB, A, 1000)], ANCHORS)[A].rating == 1691
    assert 2500 < fit([Wins(A, EXPERT, 1000)], ANCHORS)[A].rating < 3500


def test_a_bot_meets_near_rivals_most_and_with_both_colours():
    ratings, met = {A: 1850, CLUB: 1500, EXPERT: 1830}, Counter()
    for _ in range(30):
        met.update(decide.pairs([A], [], HOUSE, ratings, met))
    assert met[A, EXPERT] > met[A, CLUB] > 0
    assert abs(met[A, EXPERT] - met[EXPERT, A]) <= 1


def test_a_bot_waits_for_a_near_rival_who_is_playing():
    ratings = {A: 2200, B: 2210, CLUB: 1500, EXPERT: 1830}
    assert list(decide.pairs([A], [B], HOUSE, ratings, Counter())) == []
    assert list(decide.pairs([A, B], [], HOUSE, ratings, Counter())) == [(A, B)]


def test_a_version_follows_the_files_of_the_command(tmp_path):
    (script := tmp_path / "bot.py").write_text("one")
    before = version_of(["cat", str(script)])
    assert version_of(["cat", str(script)]) == before
    script.write_text("two")
    assert version_of(["cat", str(script)]) != before


def test_pairing_keeps_to_the_budget_and_the_house_plays_last(
    stack, database, connection, tmp_path
):
    settings = Settings(database, stack.redis_url, tmp_path, ladder_games=3, ladder_at_once=2)
    bots = [accounts.register(connection, f"robot {n}") for n in range(4)]
    connection.execute("UPDATE players SET is_bot = true")

    def running_after_pairing():
        backend.transact(lambda t: commands.pair(t, "ladder"))
        rows = connection.execute("SELECT game, black FROM ladder_games WHERE NOT is_over")
        return rows.fetchall()

    with Backend(settings) as backend:
        for bot in bots:
            backend.transact(lambda t, bot=bot: commands.sit(t, bot, "1"))
        first = running_after_pairing()
        assert len(first) == 2
        assert running_after_pairing() == first
        assert backend.transact(commands.games_left) == 1
        for game, black in first:
            backend.transact(lambda t, g=game, p=black: games.play(t, g, p, first_move(t, g), 0))
            backend.transact(lambda t, g=game, p=black: games.resign(t, g, p))
        [(_, third)] = running_after_pairing()
    assert third not in dict(first).values()
    priorities = connection.execute("SELECT DISTINCT priority FROM jobs WHERE kind = 'play-bot'")
    assert priorities.fetchall() == [(WHEN_IDLE,)]


def first_move(transaction, game):
    return f"{games.GAMES.load(transaction.begin(), game).state.position.rack[0]}:c5"


@pytest.mark.parametrize(("version", "status"), [("1.0", 403), ("<b>", 422), ("1\n", 422)])
def test_a_person_and_a_strange_version_are_refused(ada, version, status):
    refused(ada.put("/me/ladder", version=version), status)


SIMPLE = """
import json, sys
from wyps import Position
from wyps._engine.bots.fallback import simple_move
for line in sys.stdin:
    print(simple_move(Position.from_json(json.loads(line))), flush=True)
"""


@pytest.mark.slow
def test_a_connected_bot_is_paired_again_and_again_and_ranked(stack, api, tmp_path):
    account = ok(api.post("/players", name=f"robot-{new_id()}", password=PASSWORD, bot=True), 201)
    robot = Client(api.url, account["token"], account["name"])

    def own_row():
        rows = api.read("/ladder")["items"]
        return next((r for r in rows if r["player"] == robot.name and r["games"] >= 2), None)

    env = {"WYPS_TOKEN": robot.token, "no_proxy": "127.0.0.1"}
    options = ("--ladder", "--bot-version", "v1", "--", sys.executable, "-c", SIMPLE)
    with Service(tmp_path / "log", "connect", stack.url, *options, env=env):
        row = eventually(own_row, 120)
    assert (row["version"], row["low"] < row["rating"] < min(row["high"], 1500)) == ("v1", True)
    played = api.read_all("/ladder/games", player=robot.name, version="v1", limit=1)
    assert {(game["ladder"], game["rated"]) for game in played} == {(True, False)}
    assert api.read("/ladder/games", player=robot.name, version="v2")["items"] == []
    page = api.get("/../../ladder", player=robot.name, version="v1")
    assert f"/games/{played[0]['id']}" in page.text
    assert "version=v1#games" in page.text
    assert 'href="/ladder"' in stack.page(f"/games/{played[0]['id']}").text
    assert 0 < ok(robot.put("/me/ladder", version="v1"))["games_left"] <= 298

    assert robot.request("DELETE", "/me", json={"password": PASSWORD}).status_code == 204
    assert own_row() is None
