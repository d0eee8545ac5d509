import ast
import platform
import runpy
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

from tests.support.client import Client
from tests.support.stack import ROOT, WYPS, Stack, environment
from wyps._services.stack import debian, programs

FOLDERS = ("engine", "events", "services", "workers")
INSTALLER = ROOT / "deploy/install.py"
IMPORT_EVERYTHING = """
import importlib, pkgutil, wyps
for module in pkgutil.walk_packages(wyps.__path__, "wyps."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
"""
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
@pytest.mark.slow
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
    scripts = tmp_path / "venv" / "bin"
    subprocess.run([sys.executable, "-m", "venv", scripts.parent], check=True)
    package = wheel if source == "wheel" else f"git+{ROOT.as_uri()}"
    subprocess.run([scripts / "pip", "install", "--quiet", package], check=True)
    with Stack(tmp_path / "data", program=scripts / "wyps", cwd=tmp_path) as stack:
        ada = Client(stack.url).sign_up()
        assert ada.play_out(ada.challenge("bot-club"))["status"] == "finished"


@pytest.mark.slow
@pytest.mark.skipif(sys.version_info >= (3, 12), reason="the oldest wheels are for Python 3.11")
def test_the_lowest_allowed_versions_work(wheel, tmp_path):
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    lowest = [requirement.partition(",")[0].replace(">=", "==") for requirement in needed]
    assert all("==" in requirement for requirement in lowest)
    scripts = tmp_path / "venv" / "bin"
    subprocess.run([sys.executable, "-m", "venv", scripts.parent], check=True)
    subprocess.run([scripts / "pip", "install", "--quiet", wheel, *lowest], check=True)
    subprocess.run([scripts / "python", "-c", IMPORT_EVERYTHING], check=True, cwd=tmp_path)
    with Stack(tmp_path / "data", program=scripts / "wyps", cwd=tmp_path) as stack:
        ada = Client(stack.url).sign_up()
        assert ada.play_out(ada.challenge("bot-club"))["status"] == "finished"
        assert stack.metric("wyps_postgres_up") == 1
        assert stack.page("/").ok
        assert ada.read("/openapi.json")["paths"]
    assert "Traceback" not in stack.log.read_text()


def test_an_old_python_gets_advice_before_it_meets_newer_syntax():
    ast.parse(INSTALLER.read_text(), feature_version=(3, 7))
    # With None in sys.modules, importing any of our modules fails, as it would there.
    old = "import runpy, sys; sys.version_info = (3, 9, 0); sys.modules['wyps'] = None;"
    command = [sys.executable, "-c", f"{old} runpy.run_path({str(INSTALLER)!r})"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith("WYPS needs Python 3.11 or later")


@pytest.mark.parametrize(("machine", "is_warned"), [("x86_64", True), ("arm64", False)])
def test_an_intel_mac_is_told_that_wheels_are_missing(
    machine, is_warned, tmp_path, monkeypatch, capsys
):
    install = runpy.run_path(str(INSTALLER))["install"]
    install.__globals__.update(VENV=tmp_path, _has_pip=lambda: True, _run=lambda *_: None)
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    monkeypatch.setattr(platform, "machine", lambda: machine)
    install("run")
    assert ("no wheels for Intel Macs" in capsys.readouterr().err) == is_warned


@pytest.mark.slow
@pytest.mark.skipif(not debian.is_available(), reason="it needs apt")
def test_redis_is_fetched_whole_on_a_machine_that_has_only_redis_cli(tmp_path, monkeypatch):
    for folder in ("lists/partial", "cache"):
        (tmp_path / folder).mkdir(parents=True)
    own = ["-o", f"Dir::State::Lists={tmp_path}/lists", "-o", f"Dir::Cache={tmp_path}/cache"]
    subprocess.run(["apt-get", *own, "update"], capture_output=True)
    show = ["apt-cache", *own, "show", "--no-all-versions", "redis-tools"]
    tools = subprocess.check_output(show, text=True).strip()
    # The machine's list of packages as it would be after `apt install redis-tools`.
    plan = subprocess.check_output(["apt-get", *own, "-s", "install", "redis-tools"], text=True)
    brought = [line.split()[1] for line in plan.splitlines() if line.startswith("Inst ")]
    stanzas = [tools] + [
        subprocess.check_output([*show[:-1], name], text=True).strip()
        for name in brought
        if name != "redis-tools"
    ]
    status = Path("/var/lib/dpkg/status").read_text()
    status += "".join(f"\n{stanza}\nStatus: install ok installed\n" for stanza in stanzas)
    (tmp_path / "status").write_text(status)
    (tmp_path / "apt.conf").write_text(f'Dir::State::status "{tmp_path}/status";')
    monkeypatch.setenv("APT_CONFIG", str(tmp_path / "apt.conf"))
    monkeypatch.setenv("WYPS_PROGRAMS", str(tmp_path / "shelf"))
    # Its libraries are installed only on paper, so it cannot run: it is enough that it is there.
    monkeypatch.setattr(
        programs, "_major_version", lambda path: 7 * (tmp_path in path.parents and path.exists())
    )
    assert programs.redis().read_bytes().startswith(b"\x7fELF")
