import os
import signal
import socket
from urllib.parse import urlsplit

import psutil
import pytest
import requests

from tests.support.client import Client, longest_move, ok
from tests.support.stack import Service, Stack, eventually, is_running, wyps


def family(stack):
    return [child.pid for child in psutil.Process(stack.process.pid).children(recursive=True)]


def listening_on(pid):
    found = psutil.Process(pid).net_connections()
    return {c.laddr.ip for c in found if c.status == psutil.CONN_LISTEN}


def answers(client):
    try:
        return client.get("/keys").status_code == 200
    except requests.ConnectionError:
        return False


def test_status_names_every_running_part(stack):
    processes = stack.status()["processes"]
    assert {process["role"] for process in processes} == {"postgres", "redis", "web", "worker"}
    assert {"projections", "pairings", "bots"} <= {process.get("queue") for process in processes}
    assert all(is_running(process["pid"]) for process in processes)
    assert stack.url in wyps("status", "--data", stack.data).stdout
    assert listening_on(stack.pid("web")) == {"127.0.0.1"}


def test_only_bot_workers_load_numba(stack):
    for process in stack.status()["processes"]:
        if process["role"] in ("web", "worker"):
            parent = psutil.Process(process["pid"])
            mapped = [m.path for p in [parent, *parent.children()] for m in p.memory_maps()]
            assert any("llvmlite" in path for path in mapped) == (process.get("queue") == "bots")


def test_a_second_up_on_the_same_folder_is_refused(stack):
    done = wyps("up", "--data", stack.data, "--port", 0)
    assert done.returncode == 2
    assert f"already running on {stack.data}, at {stack.url}" in done.stderr


def test_a_taken_port_is_refused(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = wyps("up", "--data", tmp_path, "--port", port)
    assert done.returncode == 2
    assert done.stderr == f"wyps: port {port} is already in use: choose another with --port.\n"


def test_a_database_that_does_not_answer_is_named(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"postgresql://127.0.0.1:{closed.getsockname()[1]}/wyps"
        done = wyps("up", "--data", tmp_path, "--port", 0, env={"WYPS_DATABASE_URL": url})
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "cannot use the database" in done.stderr


@pytest.mark.slow
def test_data_survives_kill_9_and_ctrl_c_leaves_nothing_running(tmp_path):
    private = tmp_path / ("only its owner may enter é " + "x" * 100)
    private.mkdir(mode=0o700)
    for name in ("engine", "events", "services", "workers", "gunicorn.conf"):
        (private / f"{name}.py").write_text("raise SystemExit('the wrong module was imported')")
    with Stack(private / "data", "--demo", cwd=private) as first:
        ada = Client(first.url).sign_up()
        game = ada.challenge("bot-club")
        move = longest_move(game)
        receipt = ok(ada.send(game, move), 201)["receipt"]
        orphans = family(first)
        first.stop(signal.SIGKILL)

    with Stack(private / "data", "--demo", port=urlsplit(first.url).port, cwd=private) as second:
        assert not any(map(is_running, orphans))
        assert ok(ada.send(game, move))["receipt"] == receipt
        assert ada.play_out(game)["status"] == "finished"
        second.settle()
        shown = sorted((cup["format"], cup["status"]) for cup in ada.read_all("/tournaments"))
        assert shown == [("arena", "open"), ("arena", "playing"), ("round-robin", "finished")]
        (club,) = ada.read_all("/clubs")
        assert ok(ada.post(f"/clubs/{club['id']}/join"))["players"] == 2
        (arena,) = ada.read_all("/tournaments", format="arena", status="playing")
        assert f"/tournaments/{arena['id']}/join" in second.page("/").text
        assert not ada.read_all("/games", status="playing")
        ok(ada.post(f"/tournaments/{arena['id']}/join"))
        assert eventually(lambda: ada.read_all("/games", tournament=arena["id"]))
        children = family(second)
        assert second.stop(signal.SIGINT) == 0
    assert not any(map(is_running, children))
    assert wyps("status", "--data", private / "data").returncode == 2


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    options = ("--host", "0.0.0.0", "--public-url", "http://club.example/")
    with Stack(tmp_path_factory.mktemp("club") / "data", *options) as running:
        yield running


@pytest.mark.slow
def test_host_opens_the_web_server_and_only_it(club):
    assert club.url.startswith("http://127.0.0.1:")
    assert listening_on(club.pid("web")) == {"0.0.0.0"}
    assert listening_on(club.pid("postgres")) == listening_on(club.pid("redis")) == {"127.0.0.1"}
    assert Client(club.url).read("/openapi.json")["servers"] == [{"url": "http://club.example"}]


# tests/faults kills each part too.
@pytest.mark.slow
@pytest.mark.parametrize("part", ["postgres", "redis", "web", "worker bots"])
def test_a_child_that_dies_is_restarted_and_play_goes_on(club, part):
    ada = Client(club.url).sign_up()
    game = ada.challenge("bot-novice")
    dead = club.pid(*part.split())
    os.kill(dead, signal.SIGKILL)
    eventually(lambda: club.pid(*part.split()) not in (dead, None))
    eventually(lambda: answers(ada))
    assert ada.play_out(game)["status"] == "finished"


@pytest.mark.slow
def test_up_uses_the_servers_named_in_the_environment(stack, empty_database, tmp_path):
    env = {"WYPS_DATABASE_URL": empty_database, "WYPS_REDIS_URL": stack.redis_url[:-1] + "4"}
    with Stack(tmp_path / "data", "--bot-workers", 2, env=env) as own:
        processes = own.status()["processes"]
        assert {process["role"] for process in processes} == {"web", "worker"}
        assert [process.get("queue") for process in processes].count("bots") == 2
        assert own.database_url == empty_database
        children = family(own)
        assert own.stop() == 0
    assert not any(map(is_running, children))


@pytest.mark.slow
def test_web_and_worker_together_make_a_platform(stack, empty_database, tmp_path):
    env = {"WYPS_DATABASE_URL": empty_database, "WYPS_REDIS_URL": stack.redis_url[:-1] + "5"}
    with (
        Service(tmp_path / "log", "web", "--port", 0, "--data", tmp_path, env=env) as web,
        Service(tmp_path / "log", "worker", env=env),
    ):
        ada = Client(web.first_line().split()[1]).sign_up()
        assert ada.play_out(ada.challenge("bot-club"))["status"] == "finished"
        assert eventually(lambda: ada.read("/me")["ratings"]["standard"]["games"]) == 1
