"""Two web servers and their workers, each in a network namespace, against one database."""

from contextlib import ExitStack

import pytest

from tests.support.client import Client, at_once, legal_moves, ok
from tests.support.network import HOSTS, Network, start_servers
from tests.support.stack import Service, eventually, wyps


@pytest.mark.slow
def test_two_web_servers_and_distant_workers_are_one_platform(tmp_path):
    with ExitStack() as cleanup:
        network = Network(cleanup)
        cleanup.enter_context(network.on("servers"))
        env = start_servers(cleanup, tmp_path)

        def start(host, *command):
            with network.on(host):
                service = Service(tmp_path / "log", *command, env=env, cwd=tmp_path)
            return cleanup.enter_context(service)

        start("workers", "worker")
        webs = [start(h, "web", "--host", HOSTS[h], "--data", tmp_path) for h in ("east", "west")]
        east, west = (web.first_line().split()[1] for web in webs)
        ada, bob = Client(east).sign_up(), Client(west).sign_up()
        ada_in_the_west = Client(west, ada.token, ada.name)

        game = ada.start_game(bob)
        seen_in_the_west = bob.follow(game)
        next(seen_in_the_west)
        first, second = legal_moves(game)[:2]
        race = at_once(lambda: ada.send(game, first), lambda: ada_in_the_west.send(game, second))
        assert sorted(response.status_code for response in race) == [201, 409]
        stored = next(response.json() for response in race if response.ok)
        assert next(seen_in_the_west)[1]["moves"] == stored["moves"]
        for client in (ada, ada_in_the_west):
            assert ok(client.send(game, stored["moves"][0]))["receipt"] == stored["receipt"]

        network.ip("servers", "link set west down")
        assert ada.play_out(ada.challenge("bot-club"))["status"] == "finished"
        network.ip("servers", "link set west up")
        eventually(lambda: bob.get("/keys").ok)
        ok(bob.post(f"/games/{game['id']}/resign"))
        assert list(seen_in_the_west)[-1][1]["winner"] == "black"
        assert wyps("audit", env=env).returncode == 0
