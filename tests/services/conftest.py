import os

import pytest

from tests.support.client import Client
from tests.support.forgery import Terminal
from tests.support.outsider import own_platform
from tests.support.stack import ROOT, Service


@pytest.fixture
def terminal(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("WYPS_") and name != "WYPS_CACHE"]:
        monkeypatch.delenv(name)
    return Terminal(tmp_path, capsys)


@pytest.fixture
def own_server(stack, database, terminal, tmp_path, monkeypatch):
    """A web server with a store and a key of its own, and no workers. `terminal` works on it."""
    env = {"WYPS_DATABASE_URL": database, "WYPS_REDIS_URL": stack.redis_url[:-1] + "7"}
    env["WYPS_DATA"] = str(tmp_path / "data")
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    with Service(tmp_path / "log", "web", "--port", 0, env=env) as web:
        yield Client(web.first_line().split()[-1])
    assert "Traceback" not in web.log.read_text()


@pytest.fixture(scope="session")
def _operator(stack, tmp_path_factory):
    with own_platform(stack, tmp_path_factory.mktemp("operator") / "data") as operator:
        yield operator


@pytest.fixture
def operator(_operator):
    """An empty platform with no workers, whose operator the test plays."""
    _operator.start_afresh()
    return _operator


@pytest.fixture(scope="session")
def club(stack, tmp_path_factory):
    """The first release's small platform, with its competitions. A test must leave it as it is."""
    backup = ROOT / "tests/promises/releases/1/backup.zip"
    with own_platform(stack, tmp_path_factory.mktemp("club"), backup) as operator:
        operator.project()
        yield operator
