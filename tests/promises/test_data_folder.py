"""A data folder that a release itself made, with play under way, starts under this code."""

import subprocess
import sys

import pytest

from tests.promises.answers import holds
from tests.support.client import ok
from tests.support.organiser import Cup, pairings
from tests.support.stack import ROOT, Stack, eventually, wyps

COMMITS = {"1": "a78fc8e"}
SLOW = {"initial": 240 * 3600, "increment": 36 * 3600}


@pytest.fixture(params=COMMITS)
def released_wyps(request, tmp_path):
    """That release's command, on today's libraries."""
    archive = subprocess.run(
        ["git", "archive", COMMITS[request.param]], cwd=ROOT, capture_output=True
    )
    if archive.returncode:
        pytest.skip("this checkout does not have the release's commit")
    (source := tmp_path / "release").mkdir()
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=source, check=True)
    start = "import sys; from services.cli.main import main; sys.exit(main())"
    program = tmp_path / "wyps"
    program.write_text(
        f'#!/bin/sh\nPYTHONPATH="{source}" exec {sys.executable} -P -c "{start}" "$@"'
    )
    program.chmod(0o755)
    return program


def people_on_the_leaderboard(client):
    """The house bots' ratings have been corrected since, which moves the ranks."""
    rows = client.read("/leaderboards/standard", provisional="true")["items"]
    return [row | {"rank": None} for row in rows if not row["house"]]


@pytest.mark.slow
def test_it_gives_the_same_answers_and_plays_on(released_wyps, tmp_path):
    data = tmp_path / "data"
    with Stack(data, program=released_wyps) as old:
        cup = Cup(old, "swiss", 4, rounds=2, clock=SLOW).start()
        cup.finish(cup.running()[0])
        anyone, (ada, bob, *_) = cup.anyone, cup.players
        finished = ada.play_out(ada.challenge("bot-novice"))
        running = ada.move(ada.start_game(bob, clock=SLOW))
        passed = ada.start_game(bob, variant="modern")
        for player, move in [(bob, "keep"), (ada, "pass")]:
            passed = ok(player.send(passed, move), 201)
        terms = {"name": "League", "variant": "standard", "size": 7, "seasons": 2, "clock": SLOW}
        league = f"/leagues/{ok(ada.post('/leagues', **terms, season_break=0), 201)['id']}"
        for player in cup.players:
            ok(player.post(f"{league}/join"))
        ok(ada.post(f"{league}/start"))
        old.settle()
        division = ada.read(league)["seasons"][0]["divisions"][0]["tournament"]
        paths = [f"/games/{game['id']}" for game in (finished, running, passed)]
        paths += [cup.path, league, f"/tournaments/{division}", f"/players/{ada.name}"]
        paths += [f"{paths[0]}/moves", f"{cup.path}/log", f"{league}/log"]
        paths += ["/games", "/tournaments", "/leagues"]
        answers = {path: anyone.read(path) for path in paths}
        leaders = people_on_the_leaderboard(anyone)
        bot_moves = old.metric("wyps_bot_moves_total", level="novice")

    with Stack(data) as new:
        cup.stack = new
        for client in (anyone, cup.director, *cup.players):
            client.url = new.url
        assert [path for path in paths if not holds(anyone.read(path), answers[path])] == []
        assert holds(people_on_the_leaderboard(anyone), leaders)
        assert new.metric("wyps_bot_moves_total", level="novice") == bot_moves > 0
        bob.move(running)
        # The game keeps the first rules, in which a pass may answer a pass.
        assert ok(bob.send(passed, "pass"), 201)["winner"] == "white"
        assert cup.play_out()["status"] == "finished"

        def season_one_played():
            new.settle()
            for pairing in pairings(anyone.read(f"/tournaments/{division}")):
                if pairing["game"] and pairing["reason"] is None:
                    cup.finish(pairing)
            return len(anyone.read(league)["seasons"]) == 2

        eventually(season_one_played, 120)
        new.settle()
        audit = wyps("audit", "--data", data, "--jobs", 1)
        assert audit.returncode == 0, audit.stdout + audit.stderr
    assert "Traceback" not in new.log.read_text()
