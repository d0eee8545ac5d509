"""Two web servers and their workers, each in a network namespace, against one database."""

import ctypes
import os
import secrets
import shutil
import subprocess
from contextlib import ExitStack, contextmanager

import pytest

from tests.support.client import Client, at_once, legal_moves, ok
from tests.support.stack import Service, eventually, wyps
from wyps._services.stack.folder import DataFolder
from wyps._services.stack.postgres import PrivatePostgres
from wyps._services.stack.redis import PrivateRedis

HOSTS = {"servers": "10.0.0.1", "east": "10.0.0.2", "west": "10.0.0.3", "workers": "10.0.0.4"}


class Network:
    """Joined by a bridge in the first of them, so that the machine's own network is untouched."""

    def __init__(self, cleanup):
        self._prefix = f"wyps-{secrets.token_hex(3)}-"
        if not shutil.which("ip"):
            pytest.skip("network namespaces cannot be made here: there is no `ip`")
        try:
            for host in HOSTS:
                self._ip("netns", "add", self._prefix + host)
                cleanup.callback(self._ip, "netns", "delete", self._prefix + host)
                self.ip(host, "link set lo up")
            self.ip("servers", "link add eth0 type bridge")
            for host, address in HOSTS.items():
                if host != "servers":
                    peer = f"peer name eth0 netns {self._prefix}{host}"
                    self.ip("servers", f"link add {host} type veth {peer}")
                    self.ip("servers", f"link set {host} master eth0 up")
                self.ip(host, f"address add {address}/24 dev eth0")
                self.ip(host, "link set eth0 up")
        except subprocess.CalledProcessError as error:
            pytest.skip(f"network namespaces cannot be made here: {error.stderr.strip()}")

    def _ip(self, *arguments):
        subprocess.run(["ip", *arguments], check=True, capture_output=True, text=True)

    def ip(self, host, command):
        self._ip("-n", self._prefix + host, *command.split())

    @contextmanager
    def on(self, host):
        """This thread moves there, and the threads and processes that it starts begin there."""
        paths = (f"/run/netns/{self._prefix}{host}", "/proc/thread-self/ns/net")
        there, back = (os.open(path, os.O_RDONLY) for path in paths)
        setns = ctypes.CDLL(None).setns
        try:
            assert setns(there, 0) == 0
            yield
        finally:
            assert setns(back, 0) == 0
            os.close(there)
            os.close(back)


def serve(cleanup, server, *options):
    part = server.part
    process = subprocess.Popen(
        [*part.command, *options], env=part.environment, cwd="/", **part.popen_options
    )
    cleanup.callback(process.wait, 30)
    cleanup.callback(process.send_signal, part.stop_signal)
    eventually(server.is_ready)
    return server.url.replace("127.0.0.1", HOSTS["servers"])


def test_two_web_servers_and_distant_workers_are_one_platform(tmp_path):
    with ExitStack() as cleanup:
        network, folder = Network(cleanup), DataFolder(tmp_path)
        cleanup.enter_context(network.on("servers"))
        postgres = PrivatePostgres(folder, 5432, "secret")
        with (tmp_path / "postgres/cluster/pg_hba.conf").open("a") as access:
            access.write("host all all 10.0.0.0/24 scram-sha-256\n")
        env = {
            "WYPS_DATABASE_URL": serve(cleanup, postgres, "--listen_addresses=*"),
            "WYPS_REDIS_URL": serve(cleanup, PrivateRedis(folder, 6379, "secret"), "--bind", "*"),
        }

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
