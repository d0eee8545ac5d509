import subprocess
import sys
import zipfile

import pytest

from tests.support.client import Client
from tests.support.stack import ROOT, WYPS, Stack, environment

FOLDERS = ("engine", "events", "services", "workers")
BOT = """
import engine, events, services, workers, wyps
game = wyps.Game.new("standard", 7, seed=1)
print(engine.OWNER, *wyps.__path__, len(game.play(game.moves()[0]).history), sep="\\n")
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    out = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "-o", out, ROOT], check=True)
    return next(out.glob("*.whl"))


def test_the_wheel_holds_every_file_that_the_code_reads(wheel):
    files = (path for folder in FOLDERS for path in (ROOT / folder).rglob("*") if path.is_file())
    wanted = {f"wyps/_{p.relative_to(ROOT)}" for p in files if "__pycache__" not in p.parts}
    assert "wyps/_engine/lexicons/data/words.LICENSE" in wanted
    assert wanted | {"wyps/py.typed"} <= set(zipfile.ZipFile(wheel).namelist())


def test_the_wheel_installs_one_name(wheel):
    names = {name.partition("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {name for name in names if not name.endswith(".dist-info")} == {"wyps"}


@pytest.mark.parametrize("source", ["checkout", "wheel"])
def test_a_bot_works_beside_files_named_like_our_folders(source, wheel, tmp_path):
    for name in FOLDERS:
        (tmp_path / f"{name}.py").write_text(f"OWNER = 'the author of {name}'")
    (tmp_path / "bot.py").write_text(BOT)
    home = ROOT
    if source == "wheel":
        zipfile.ZipFile(wheel).extractall(home := tmp_path / "installed")
    env = environment(PYTHONPATH=f"{tmp_path}:{home}")
    options = {"cwd": tmp_path, "env": env, "text": True, "input": ""}
    said = subprocess.check_output([sys.executable, "bot.py"], **options)
    assert said.splitlines() == ["the author of engine", str(home / "wyps"), "1"]
    assert subprocess.check_output([WYPS, "--version"], **options).startswith("wyps ")


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_wyps_up_works_when_installed_outside_the_checkout(source, wheel, tmp_path):
    programs = tmp_path / "venv" / "bin"
    subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
    package = wheel if source == "wheel" else f"git+{ROOT.as_uri()}"
    subprocess.run([programs / "pip", "install", "--quiet", package], check=True)
    with Stack(tmp_path / "data", program=programs / "wyps", cwd=tmp_path) as stack:
        ada = Client(stack.url).sign_up()
        assert ada.play_out(ada.challenge("bot-club"))["status"] == "finished"
