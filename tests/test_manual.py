"""The examples in the manual are run as they are printed."""

import json
import os
import re
import shlex
import subprocess
import sys
from dataclasses import fields
from importlib import import_module

import pytest

from tests.support.stack import ROOT, Service, eventually, wyps


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def run(command, script, stack, folder):
    if not (folder / ".venv").exists():
        (folder / ".venv").symlink_to(sys.prefix)
    done = subprocess.run(
        [*command, script.replace("http://127.0.0.1:8000", stack.url)],
        cwd=folder,
        env=os.environ | {"no_proxy": "127.0.0.1"},
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.slow
def test_the_first_game_by_curl(stack, tmp_path):
    (script,) = examples("README.md", "bash")
    game = json.loads(
        run(["bash", "-euo", "pipefail", "-c"], script, stack, tmp_path).splitlines()[-1]
    )
    assert (game["status"], game["reason"], game["black"]) == ("finished", "connection", "ada")


def test_the_first_game_from_python(stack, tmp_path):
    (script,) = examples("README.md", "python")
    (shown,) = examples("README.md", "text")
    assert run([sys.executable, "-c"], script, stack, tmp_path) == shown


def test_the_organisers_club_evening(stack, tmp_path):
    script, _ = examples("docs/organising.md", "bash")
    claims, status, _, *table = run(
        ["bash", "-euo", "pipefail", "-c"], script, stack, tmp_path
    ).splitlines()
    assert (claims.count("/claim#"), status, len(table)) == (3, "playing", 4)
    assert '"Zoë Müller","1850"' in table[0]


def test_the_organisers_club_night_at_real_boards(stack, tmp_path):
    _, script = examples("docs/organising.md", "bash")
    _, *table = run(["bash", "-euo", "pipefail", "-c"], script, stack, tmp_path).splitlines()
    assert [row.split(",")[4] for row in table] == ['"2"', '"1"', '"1"', '"0"']


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_in_the_manual_leads_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            assert not anchor or anchor in anchors_in(target), f"{page.name} links to #{anchor}"


@pytest.mark.parametrize(
    "feature",
    [
        "games",
        "games.vacations",
        "ratings",
        "clubs",
        "competitions.tournaments",
        "competitions.leagues",
        "competitions.series",
    ],
)
def test_every_type_of_event_is_described_with_its_fields(feature):
    lines = (ROOT / "docs/formats.md").read_text().splitlines()
    for name, fact in import_module(f"wyps._services.{feature}.events").FACTS.items():
        said = " ".join(line for line in lines if f"`{name}`" in line)
        assert said, f"{name} is not described"
        unsaid = {field.name for field in fields(fact) if f"`{field.name}`" not in said}
        assert unsaid <= {"act"}, f"{name} lacks {unsaid}"


@pytest.mark.slow
def test_the_twenty_line_bot_plays_a_match_and_then_on_the_server(stack, ada, tmp_path):
    (tmp_path / ".venv").symlink_to(sys.prefix)
    (tmp_path / "greedy.py").write_text(*examples("docs/bots.md", "python"))
    (script,) = examples("docs/bots.md", "bash")
    script, env = script.replace("http://127.0.0.1:8000", stack.url), {"no_proxy": "127.0.0.1"}
    with Service(tmp_path / "log", "-euc", script, program="bash", cwd=tmp_path, env=env) as bot:
        assert "95% interval" in bot.first_line()
        eventually(lambda: ada.get("/players/greedy").ok)
        game = ada.challenge("greedy", colour="white")
        eventually(lambda: ada.game(game)["ply"])
        assert ada.play_out(game)["reason"] == "connection"
    assert " lost: " not in bot.log.read_text()


@pytest.mark.slow
def test_the_two_ply_bot_has_forty_lines_beats_club_and_plays_modern(tmp_path):
    (program,) = examples("docs/kit.md", "python")
    assert len(program.splitlines()) <= 40
    (tmp_path / "two_ply.py").write_text(program)

    def score(*terms):
        command = shlex.join([sys.executable, str(tmp_path / "two_ply.py")])
        options = ("--size", 7, "--seed", 1, "--jobs", 1, "--timeout", 120, "--json")
        return json.loads(wyps("match", command, "club", *options, *terms).stdout)

    standard, modern = score("--games", 40), score("--games", 1, "--variant", "modern")
    assert standard["score"] > 0.5
    assert standard["forfeits"] == modern["forfeits"] == 0


def test_the_club_that_holds_a_tournament_for_its_members(stack, tmp_path):
    (script,) = examples("docs/clubs.md", "bash")
    assert run(["bash", "-euo", "pipefail", "-c"], script, stack, tmp_path).split() == ["403", "1"]
