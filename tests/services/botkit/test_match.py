import json
import shlex
import signal
import sys

import psutil
import pytest

from tests.support.stack import Service, eventually, wyps
from wyps import Game
from wyps._services.botkit.matches.score import Score

QUICK = ("--size", 7, "--positions", 3, "--seed", 5, "--jobs", 1)


def match(*arguments):
    done = wyps("match", *arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), done.stderr


def games_in(path):
    games = [json.loads(line) for line in path.read_text().splitlines()[1:]]
    return sorted(games, key=lambda game: game["game"])


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    path = tmp_path_factory.mktemp("match") / "whole.jsonl"
    return match("champion", "casual", *QUICK[:-2], "--games", 8, "--records", path)[0], path


def test_pairs_of_games_share_a_bag_and_every_record_replays(whole):
    score, games = whole[0], games_in(whole[1])
    assert [game["black"] for game in games] == ["champion", "casual"] * 4
    assert [game["bag"] for game in games[::2]] == [game["bag"] for game in games[1::2]]
    assert len({game["bag"] for game in games}) == 4
    for record in games:
        game = Game.new("standard", 7, bag=record["bag"])
        for move in record["moves"]:
            game = game.play(move)
        assert game.winner == record["winner"]
    assert score["wins"][0] == sum(game[game["winner"]] == "champion" for game in games)


@pytest.mark.slow
def test_a_match_that_was_cut_short_resumes_and_repeats_exactly(whole, tmp_path):
    lines, path = whole[1].read_text().splitlines(), tmp_path / "cut.jsonl"
    path.write_text("\r\n".join([*lines[:4], lines[4][:50]]), encoding="utf-8-sig")
    without_seed = ("--size", 7, "--positions", 3, "--jobs", 1, "--games", 8)
    assert match("champion", "casual", *without_seed, "--records", path)[0] == whole[0]
    assert games_in(path) == games_in(whole[1])


@pytest.mark.slow
def test_ctrl_c_gives_the_score_so_far_and_keeps_the_games(tmp_path):
    path, log = tmp_path / "long.jsonl", tmp_path / "log"
    running = Service(log, "match", "club", "novice", *QUICK, "--games", 10**5, "--records", path)
    eventually(lambda: path.exists() and path.read_text().count("\n") > 3, 120)
    running.process.send_signal(signal.SIGINT)
    assert "95% interval" in running.first_line()
    assert running.process.wait(30) == 130
    running.process.stdout.close()
    assert len(games_in(path)) >= 3
    assert "Traceback" not in log.read_text()


@pytest.mark.slow
def test_a_killed_process_ends_the_match_with_the_cause(tmp_path):
    path, log = tmp_path / "long.jsonl", tmp_path / "log"
    sleeper = shlex.join([sys.executable, "-c", "import sys; sys.stdin.read()"])
    arguments = ("match", sleeper, "novice", *QUICK, "--timeout", 600, "--records", path)
    with Service(log, *arguments) as running:
        children = psutil.Process(running.process.pid).children
        (worker,) = eventually(lambda: [c for c in children() if c.children()], 120)
        worker.kill()
        assert running.process.wait(30) == 2
    assert "was killed" in log.read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("champion", "novice", *QUICK), "holds another match: its players"),
        (("champion", "casual", "--size", 8), "size 7, 10, 13 or 16"),
        (("champion", "grandmaster"), "neither a bot"),
        (("champion", "casual", "--sprt", 5, -5), "less than ELO1"),
        (("champion", "baseline", "--variant", "modern"), "does not play modern"),
    ],
)
def test_a_wrong_match_is_refused_and_the_records_stay(whole, arguments, cause):
    before = whole[1].read_bytes()
    done = wyps("match", *arguments, "--records", whole[1])
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    assert whole[1].read_bytes() == before


def test_a_file_that_is_no_match_is_not_written_over(tmp_path):
    (path := tmp_path / "notes.txt").write_text("my notes\n")
    assert wyps("match", "club", "club", "--records", path).returncode == 2
    assert path.read_text() == "my notes\n"


MOODY = """
import json, sys, time
from wyps import Position
from engine.bots.fallback import simple_move
for line in sys.stdin:
    fields = json.loads(line)
    if fields["game"] == "0": sys.exit(1)
    if fields["game"] == "1": time.sleep(600)
    move = simple_move(Position.from_json(fields))
    print("QZX:a1-a2-a3" if fields["game"] == "2" else move, flush=True)
"""


@pytest.mark.slow
def test_a_programs_crash_hang_or_illegal_move_is_a_logged_loss(tmp_path):
    (script := tmp_path / "moody.py").write_text(MOODY)
    program, path = shlex.join([sys.executable, str(script)]), tmp_path / "moody.jsonl"
    score, log = match(program, "club", *QUICK, "--games", 4, "--timeout", 3, "--records", path)
    games = games_in(path)
    assert [game["reason"] for game in games] == ["forfeit"] * 3 + ["connection"]
    assert (score["wins"], score["forfeits"]) == ([0, 4], 3)
    for game, cause in zip(
        games, ("crashed", "no answer within 3 seconds", "illegal"), strict=False
    ):
        assert cause in game["fault"]
        assert game["fault"] in log


def test_the_interval_is_wilsons_and_elo_follows_from_it():

    assert Score(81, 263).to_json()["interval"] == [0.2553, 0.3662]
    assert Score(150, 200).to_json()["elo"] == 191
    assert Score(20, 20).sentence("a", "b").endswith("83.9% to 100.0%), Elo at least +287")
    assert "at most -287" in Score(0, 20).sentence("a", "b")


PASSER = """
import json, sys
from wyps import Position
for line in sys.stdin:
    position = Position.from_json(json.loads(line))
    print(next(m for m in ("keep", "pass", "exchange") if m in position.actions), flush=True)
"""


@pytest.mark.slow
def test_a_match_keeps_the_version_of_the_rules_that_it_began_with(tmp_path):
    path, passer = tmp_path / "modern.jsonl", shlex.join([sys.executable, "-c", PASSER])
    terms = (passer, passer, *QUICK, "--variant", "modern", "--records", path)
    assert match(*terms, "--games", 1)[0]["rules"] == 2
    assert games_in(path)[0]["moves"] == ["keep", *["pass", "exchange"] * 3]

    # As a release that knew only one version wrote it.
    heading = json.loads(path.read_text().splitlines()[0])
    del heading["match"]["rules"]
    path.write_text(json.dumps(heading) + "\n")
    assert match(*terms, "--games", 1)[0]["rules"] == 1
    assert games_in(path)[0]["moves"] == ["keep", "pass", "pass"]


@pytest.mark.slow
def test_a_test_stops_at_its_verdict_and_a_resumed_one_plays_no_more(tmp_path):
    terms = ("club", "novice", *QUICK, "--sprt", 0, 150, "--records", tmp_path / "test.jsonl")
    score = match(*terms)[0]
    assert (score["sprt"]["verdict"], score["games"]) == ("H1", 2 * sum(score["sprt"]["pairs"]))
    assert match(*terms) == (score, "")
    assert match(*terms, "--games", 2)[0]["sprt"]["verdict"] is None


CHATTY = """
import json, sys, time
from wyps import Position
from wyps._engine.bots.fallback import simple_move
asked = []
for line in sys.stdin:
    fields = json.loads(line)
    asked.append(fields["game"])
    print("info left", fields["clock"]["remaining"], flush=True)
    print("info", "x" * 10000)
    if asked.count("3") == 2: time.sleep(600)
    print(simple_move(Position.from_json(fields)), "info after", sep="\\n", flush=True)
"""


@pytest.mark.slow
def test_a_gauntlet_with_a_clock_logs_info_lines_and_show_replays_it(tmp_path):
    program, path = shlex.join([sys.executable, "-c", CHATTY]), tmp_path / "gauntlet.jsonl"
    terms = ("--games", 2, "--clock", "3+0.5", "--records", path)
    score, log = match(program, "club", "casual", *QUICK, *terms)
    games = games_in(path)
    assert [game["black"] for game in games] == [program, "club", program, "casual"]
    assert len({game["bag"] for game in games}) == 1
    assert [game["reason"] for game in games] == ["connection"] * 3 + ["time"]
    rows = [(row["player"], row["games"]) for row in score["gauntlet"]]
    assert rows == [("club", 2), ("casual", 2)]
    assert "Game 0, ply 0: info left 3.0" in log
    assert "Game 0, ply 2: info left 3.5" in log
    assert "Traceback" not in log

    shown = wyps("show", path, "--game", 3, "--ply", 2).stdout
    game = Game.new("standard", 7, bag=games[3]["bag"])
    assert str(game.play(games[3]["moves"][0]).play(games[3]["moves"][1])) in shown
    assert "black won (time)" in shown
    assert "info left 3.0" in shown
    assert "choose one with --game" in wyps("show", path).stderr
    path.write_text(path.read_text().replace('"winner":"white"', '"winner":"black"'))
    assert wyps("show", path, "--game", 0).returncode == 1
