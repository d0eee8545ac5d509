"""Rulings, sanctions, final results, leagues and the ladder, made by real workers."""

import csv
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.client import Client, ok
from tests.support.event_strings import assert_all_are_as_declared
from tests.support.moderators import new_moderator, sanction
from tests.support.organiser import Cup
from tests.support.outsider import Operator, serving
from tests.support.stack import ROOT, Stack, environment, eventually
from wyps._services.audit import pairings, tournaments
from wyps._services.monitor import ladder

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    """Of its own, since other tests damage their streams."""
    with Stack(tmp_path_factory.mktemp("watched") / "data") as running:
        yield running
    assert "Traceback" not in running.log.read_text()


@pytest.fixture
def watch(stack, terminal):
    """One pass, through a second web server on which `change` may alter the answer at `path`."""
    operator = Operator(stack.database_url, stack.redis_url, Path(stack.data))

    def run(path=None, change=None, *, is_honest=False):
        def meddle(request, response):
            if request.full_path.removeprefix("/api/v1").rstrip("?") == path:
                change(answer := response.json)
                response.set_data(json.dumps(answer))

        stack.settle()
        operator.meddle, more = meddle, ["--recheck"] * bool(path and not is_honest)
        return terminal("monitor", url, "--state", "mirror", "--once", *more, status=len(more))

    with operator.connection, serving(operator) as url:
        yield run
    assert_all_are_as_declared(stack)


def exported(terminal, table):
    terminal("export", "tables", "--state", "mirror")
    with Path(f"tables/{table}.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def beat(winner, loser):
    game = loser.move(winner.move(winner.start_game(loser)))
    return ok(loser.post(f"/games/{game['id']}/resign"))["id"]


def test_all_the_guides_commands_run_as_they_are_printed(stack, ada, bob, tmp_path):
    game = beat(ada, bob)
    stack.settle()
    blocks = re.findall(r"```bash\n(.*?)```", (ROOT / "docs/auditing.md").read_text(), re.DOTALL)
    (tmp_path / ".venv").symlink_to(sys.prefix)
    done = subprocess.run(
        ["bash", "-euc", "".join(blocks).replace("http://127.0.0.1:8000", stack.url)],
        cwd=tmp_path,
        env=environment(GAME=game, no_proxy="127.0.0.1"),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    for said in ("All is well", "that very tree", "tables/games.csv: 1 row"):
        assert said in done.stdout


def test_a_sanction_on_the_winner_of_a_final_tournament_and_its_lifting(stack, watch, terminal):
    cup, moderator = Cup(stack, "round-robin", field=3).start(), new_moderator(stack)
    cup.play_out()
    cheat, second, _ = cup.players
    game = beat(cheat, second)
    ok(cup.direct("final"))
    watch()
    assert "podium is not" in watch(cup.path, lambda shown: shown["podium"].reverse())
    assert "are final" in watch(cup.path, lambda shown: shown.update(final_at=None))

    lift = sanction(moderator, cheat, "cheating")
    ok(moderator.post("/hide", tournament=cup.id))
    ok(moderator.post("/hide", player=cheat.name))
    watch()
    assert "what rulings have changed" in watch(cup.path, lambda shown: shown.update(ruled_games=0))
    as_played = f"{cup.path}/standings?as_played=true"
    assert "as it was played" in watch(as_played, lambda shown: shown["standings"].reverse())
    games = exported(terminal, "games")
    assert [(g["reason"], g["ruled"]) for g in games if g["game"] == game] == [("annulled", "true")]
    (title,) = {g["tournament_name"] for g in games if g["tournament"] == cup.id and g["final_at"]}
    assert title == "[hidden by a moderator]"
    assert cheat.name not in {g[colour] for g in games for colour in ("black", "white")}

    ok(moderator.post(lift.replace(cheat.name, cheat.read("/me")["name"]), reason="A mistake"))
    watch()
    changes = [row for row in exported(terminal, "rating_changes") if row["game"] == game]
    own = [row["result"] for row in changes if row["player"] == second.name]
    assert own == ["lost", "annulled", "lost"]


def test_a_round_is_paired_again_only_once(stack, watch, monkeypatch):
    cup, paired, judge = Cup(stack, "swiss", field=4, rounds=2).start(), [], pairings.judge
    watch()
    cup.finish_round()
    monkeypatch.setattr(pairings, "judge", lambda t, p: paired.append(p.round) or judge(t, p))
    watch()
    assert paired == [2]


def test_a_leagues_tables_are_checked_and_its_old_seasons_judged_once(stack, watch, monkeypatch):
    director, *players = (Client(stack.url).sign_up() for _ in range(3))
    terms = {"name": "League", "variant": "standard", "size": 7, "season_break": 0}
    path = f"/leagues/{ok(director.post('/leagues', **terms), 201)['id']}"
    for player in players:
        ok(player.post(f"{path}/join"))
    ok(director.post(f"{path}/start"))
    for _ in range(2):
        stack.settle()
        for player in players:
            ok(player.post(f"{path}/confirm"))
        season = director.read(path)["season"]
        while director.read(path)["season"] == season:
            for game in director.read_all("/games", player=players[0].name, status="playing"):
                ok(players[0].post(f"/games/{game['id']}/resign"))
            stack.settle()
        watch()

    def promote(shown):
        shown["seasons"][-1]["divisions"][0]["standings"][0]["points"] += 1

    assert f"BAD league/{path[9:]}: in tournament/" in watch(path, promote)
    read, judged = [], tournaments.judged
    monkeypatch.setattr(tournaments, "judged", lambda *call: read.append(call) or judged(*call))
    ok(Client(stack.url).sign_up().post(f"{path}/join"))
    watch()
    assert len(read) == 1


def test_the_ladder_is_held_to_its_results_and_they_to_the_log(stack, watch, terminal, monkeypatch):
    bot = Client(stack.url).sign_up()
    stack.sql("UPDATE players SET is_bot = true WHERE name = %s", bot.name)

    def lose_as(version):
        ok(bot.put("/me/ladder", version=version))
        (game,) = eventually(lambda: bot.read_all("/games", player=bot.name, status="playing"))
        assert bot.request("DELETE", "/me/ladder").status_code == 204
        while (game := bot.await_turn(game))["ply"] < 2:
            bot.move(game)
        ok(bot.post(f"/games/{game['id']}/resign"))
        stack.settle()

    lose_as("1")
    # This game ends after the mirror has caught up, and before the ladder is read.
    watch("/statement", lambda _: lose_as("2"), is_honest=True)
    assert len(bot.read("/ladder")["items"]) == 2
    monkeypatch.setattr(ladder, "LAG_MS", -60_000)
    watch()
    assert sum(game["ladder"] == "true" for game in exported(terminal, "games")) == 2
    assert "results give" in watch("/ladder", lambda shown: shown["items"][0].update(rating=3000))
    assert "does not list" in watch("/ladder", lambda shown: shown["items"].pop())
    assert "and the log has" in watch("/ladder/results", lambda r: r.update(dropped=r["items"]))

    stack.sql("UPDATE ladder_games SET winner = NULL WHERE '1' IN (black_version, white_version)")
    assert "and the log has" in watch("/ladder", lambda _: None)
    sanction(new_moderator(stack), bot, "cheating")
    watch()
