"""No container engine is needed: the file's very commands are run as processes.

Only the addresses differ. Postgres is the tests' own, since its command is its image's script.
"""

import json
import os
import re
import secrets
import subprocess
from contextlib import ExitStack
from types import SimpleNamespace

import psycopg
import pytest
import requests
import yaml

from tests.support import programs
from tests.support.client import Client, longest_move, ok
from tests.support.stack import ROOT, Service, Stack, eventually, wyps
from wyps._services.core.job_kinds import QUEUES
from wyps._services.stack import ports
from wyps._services.stack import programs as servers

FILE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())
SERVICES = FILE["services"]


def filled_in(text, variables):
    def value(found):
        return "$" if found[0] == "$$" else variables.get(found[1]) or found[2]

    return re.sub(r"\$\$|\$\{(\w+)(?::-([^}]*)|:\?[^}]*)\}", value, text)


def found(name):
    return programs.find(name) or pytest.skip(f"there is no {name}: install it to run this test")


@pytest.fixture(scope="module")
def platform(stack, tmp_path_factory):
    folder, password = tmp_path_factory.mktemp("compose"), secrets.token_hex(8)
    taken = []
    for _ in range(5):
        taken.append(ports.free_port(None, taken))
    redis, web, tls, plain, health = taken
    database = f"compose_{password}"
    variables = {
        "WYPS_PASSWORD": password,
        "WYPS_PUBLIC_URL": f"https://127.0.0.1:{tls}/",
        "WYPS_BOT_SECONDS": "0.05",
        "WYPS_MINING_PAUSE": "off",
        "WYPS_WEB_PROCESSES": "1",
    }
    addresses = {
        f"postgresql://wyps:{password}@postgres:5432/wyps": (
            f"{stack.database_url.rpartition('/')[0]}/{database}"
        ),
        "@redis:6379": f"@127.0.0.1:{redis}",
        "redis-server": f"{servers.redis()}",
        "requirepass": f"bind 127.0.0.1\nport {redis}\nrequirepass",
        "web:8000": f"127.0.0.1:{web}",
        "127.0.0.1:2020": f"127.0.0.1:{health}",
        "admin off": f"admin off\ndefault_bind 127.0.0.1\nhttp_port {plain}",
        "/etc/caddy": str(folder),
        "exec caddy": f"exec {programs.find('caddy')}",
    }

    def here(text):
        text = filled_in(text, variables)
        if whole := {"8000": str(web), "0.0.0.0": "127.0.0.1"}.get(text):
            return whole
        return re.sub("|".join(map(re.escape, addresses)), lambda m: addresses[m[0]], text)

    def as_in_the_file(name):
        service = SERVICES[name]
        env = {key: here(value) for key, value in service["environment"].items()}
        return list(map(here, service["command"])), env

    def is_healthy(name):
        _, _, *command = SERVICES[name]["healthcheck"]["test"]
        return wyps(*map(here, command), env=as_in_the_file(name)[1]).returncode == 0

    with ExitStack() as running:

        def start(name, program=None, **more):
            command, env = as_in_the_file(name)
            options = {"program": program} if program else {}
            # Each in a folder of its own, so that no worker can lean on the web server's files.
            home = folder / f"{name}-{secrets.token_hex(2)}"
            home.mkdir()
            arguments = command[1:] if program else command
            service = Service(folder / "log", *arguments, env=env | more, cwd=home, **options)
            return running.enter_context(service)

        stack.sql(f"CREATE DATABASE {database}")
        running.callback(stack.sql, f"DROP DATABASE {database} WITH (FORCE)")
        start("redis", "sh", **servers.environment_for(servers.redis()))
        command, env = as_in_the_file("migrate")
        assert wyps(*command, env=env).returncode == 0
        assert not is_healthy("web")
        assert not is_healthy("bots")
        workers = [start(queue) for queue in (*QUEUES, "bots")]
        web_server = start("web")
        url = web_server.first_line().split()[1]
        (folder / "Caddyfile").write_text(here((ROOT / "deploy/Caddyfile").read_text()))
        platform = SimpleNamespace(
            url=url, env=env, folder=folder, workers=workers, start=start, is_healthy=is_healthy
        )
        platform.public_url = variables["WYPS_PUBLIC_URL"].rstrip("/")
        platform.web_server = web_server
        platform.page = lambda path: Stack.page(platform, path)
        platform.metric = lambda name, **labels: Stack.metric(platform, name, **labels)
        eventually(lambda: platform.metric("wyps_workers", queue="bots") == 2, 120)
        yield platform


def test_every_part_has_a_health_check_and_a_user_and_only_the_proxy_a_port():
    assert set(SERVICES) == {"postgres", "redis", "migrate", "web", "proxy", *QUEUES}
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["proxy"]
    assert [name for name, service in SERVICES.items() if "healthcheck" not in service] == [
        "migrate"
    ]
    assert not {service["user"] for service in SERVICES.values()} & {"root", "0"}
    assert not {"container_name", "volumes"} & SERVICES["bots"].keys()


def test_the_proxy_is_reached_over_ipv6_and_http_3():
    assert "443:443/udp" in SERVICES["proxy"]["ports"]
    outward = [n for n in SERVICES["proxy"]["networks"] if not FILE["networks"][n].get("internal")]
    assert [FILE["networks"][name]["enable_ipv6"] for name in outward] == [True]


def test_every_setting_of_the_guide_reaches_a_container():
    table = (ROOT / "docs/operating.md").read_text().split("## Settings")[1].split("\n## ")[0]
    fixed_by_the_image = {"WYPS_DATA", "WYPS_CACHE", "WYPS_PROGRAMS"}
    passed = {name for service in SERVICES.values() for name in service["environment"]}
    assert set(re.findall(r"WYPS_[A-Z_]+", table)) - fixed_by_the_image - passed == set()


def test_compose_accepts_the_file_but_not_without_a_secret():
    compose = programs.compose() or pytest.skip("there is no Docker Compose 2 to check the file")

    def check(**variables):
        command = [*compose, "--env-file", os.devnull, "config", "--quiet"]
        env = {"PATH": os.environ["PATH"], "WYPS_PUBLIC_URL": "https://club.example", **variables}
        return subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)

    assert check(WYPS_PASSWORD="secret").stderr == ""
    assert "WYPS_PASSWORD" in check().stderr


@pytest.fixture(scope="module")
def proxy(platform):
    home = platform.folder / "caddy"
    found("caddy")
    platform.start("proxy", "sh", XDG_DATA_HOME=str(home), XDG_CONFIG_HOME=str(home))
    eventually(lambda: list(home.glob("caddy/certificates/*/127.0.0.1/127.0.0.1.crt")))
    trusted = str(home / "caddy/pki/authorities/local/root.crt")

    def answers():
        try:
            return Client(platform.public_url).get("/keys").ok
        except requests.ConnectionError:
            return False

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(requests.adapters, "DEFAULT_CA_BUNDLE_PATH", trusted)
        eventually(answers)
        yield


@pytest.mark.slow
def test_a_game_is_played_and_watched_through_the_tls_proxy(platform, proxy):
    ada = Client(platform.public_url).sign_up()
    game = ada.challenge("bot-club")
    events = ada.follow(game)
    assert next(events)[1]["ply"] == 0
    assert ada.play_out(game)["status"] == "finished"
    assert list(events)[-1][1]["status"] == "finished"
    assert ada.request("GET", "/../../metrics").status_code == 404
    assert ada.get("/keys").headers["Strict-Transport-Security"] == "max-age=31536000"


@pytest.mark.slow
def test_the_health_checks_pass(platform):
    assert eventually(lambda: ok(platform.page("/readyz"))) == {"status": "ready", "missing": []}
    assert all(map(platform.is_healthy, ("web", *QUEUES)))


@pytest.mark.slow
def test_the_logs_follow_a_move_from_its_request_to_the_bots_reply(platform):
    ada = Client(platform.url).sign_up()
    game = ada.challenge("bot-novice")
    request_id = ada.send(game, longest_move(game)).headers["X-Request-ID"]

    def steps():
        lines = (platform.folder / "log").read_text().splitlines()
        about_it = [json.loads(line) for line in lines if request_id in line]
        return {(line["part"], line.get("job") or line.get("status")) for line in about_it}

    expected = {("web", 201), ("worker projections", "project"), ("worker bots", "play-bot")}
    assert eventually(lambda: steps() >= expected)
    assert ada.name not in (platform.folder / "log").read_text()


@pytest.mark.slow
def test_a_job_that_always_fails_is_seen_blocks_no_other_and_can_be_retried(platform):
    ada = Client(platform.url).sign_up()
    with psycopg.connect(platform.env["WYPS_DATABASE_URL"], autocommit=True) as connection:
        connection.execute("ALTER TABLE games ADD CONSTRAINT broken CHECK (size <> 13)")
        poisoned, sound = (ada.challenge("bot-club", size=size)["id"] for size in (13, 7))
        eventually(lambda: platform.metric("wyps_failing_jobs", queue="projections") == 1)
        assert eventually(lambda: ada.read_all("/games", player=ada.name))[0]["id"] == sound
        assert f"game/{poisoned}" in wyps("jobs", env=platform.env).stdout
        # As if it had failed for hours.
        put_off = "UPDATE jobs SET due = due + 300000 WHERE error IS NOT NULL AND lease IS NULL"
        eventually(lambda: connection.execute(put_off).rowcount)
        connection.execute("ALTER TABLE games DROP CONSTRAINT broken")
    assert wyps("jobs", "--retry", env=platform.env).stdout == "Jobs retried: 1.\n"
    eventually(lambda: len(ada.read_all("/games", player=ada.name)) == 2)
    assert json.loads(wyps("jobs", "--json", env=platform.env).stdout)["failing"] == []


@pytest.mark.slow
def test_the_metrics_count_what_happens_and_the_alerts_fire_on_them(platform):
    ada = Client(platform.url).sign_up()
    before = platform.metric("wyps_bot_moves_total", level="casual") or 0
    game = ada.play_out(ada.challenge("bot-casual"))
    # A worker saves its counts only every few seconds.
    expected = before + game["ply"] // 2
    eventually(lambda: platform.metric("wyps_bot_moves_total", level="casual") == expected)
    assert platform.metric("wyps_requests_total", status="201") > game["ply"] / 2
    text = platform.page("/metrics").text
    for name in set(re.findall(r"wyps_\w+", (ROOT / "deploy/alerts.yml").read_text())):
        assert re.search(rf"^{name}\b", text, re.MULTILINE), name
    for command in (["check", "metrics"], ["test", "rules", ROOT / "tests/deploy/alerts.yml"]):
        done = subprocess.run(
            [found("promtool"), *command], input=text, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.slow
def test_workers_stop_on_sigterm_and_the_probes_say_so(platform):
    for worker in platform.workers:
        worker.process.terminate()
    assert {worker.process.wait(30) for worker in platform.workers} == {0}
    assert not platform.is_healthy("bots")
    assert "bots worker" in ok(platform.page("/readyz"))["missing"]


@pytest.mark.slow
def test_the_proxy_logs_a_failure_without_the_visitors_address_or_name(platform, proxy):
    platform.web_server.stop()
    assert Client(platform.public_url).get("/players/Grace").status_code == 502

    def errors():
        lines = (platform.folder / "log").read_text().splitlines()
        return "".join(line for line in lines if "http.log.error" in line)

    assert "502" in eventually(errors)
    assert not re.search("Grace|remote_ip|client_ip|User-Agent", errors())
