"""No container engine is needed: the file's very commands are run as processes."""

from contextlib import ExitStack

import yaml

from services.core.work import QUEUES
from tests.support.client import Client
from tests.support.stack import ROOT, Service, eventually

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def test_the_compose_file_serves_every_queue_and_publishes_only_the_web_server():
    assert set(SERVICES) == {"postgres", "redis", "web", *QUEUES}
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["web"]


def test_the_compose_files_commands_make_a_platform(stack, empty_database, tmp_path):
    env = {"WYPS_DATABASE_URL": empty_database, "WYPS_REDIS_URL": stack.redis_url[:-1] + "6"}
    with ExitStack() as running:

        def start(name, *more):
            command = SERVICES[name]["command"]
            service = Service(tmp_path / "log", *command, *more, env=env, cwd=tmp_path)
            return running.enter_context(service)

        for queue in QUEUES:
            start(queue)
        ada = Client(
            start("web", "--host", "127.0.0.1", "--port", 0).first_line().split()[1]
        ).sign_up()
        assert ada.play_out(ada.challenge("bot-club"))["status"] == "finished"
        assert eventually(lambda: ada.read("/me")["ratings"]["standard"]["games"]) == 1
