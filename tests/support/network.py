"""Several hosts on one machine, as network namespaces."""

import ctypes
import os
import secrets
import shutil
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.stack import eventually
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


def _serve(cleanup, log, server, *options):
    part = server.part
    process = subprocess.Popen(
        [*part.command, *options],
        env=part.environment,
        cwd="/",
        stdout=log,
        stderr=log,
        **part.popen_options,
    )
    cleanup.callback(process.wait, 30)
    cleanup.callback(process.send_signal, part.stop_signal)
    eventually(server.is_ready)
    return server.url.replace("127.0.0.1", HOSTS["servers"])


def start_servers(cleanup, data):
    """Call it on the host `servers`. It gives the settings by which any host reaches them."""
    folder = DataFolder(data)
    log = cleanup.enter_context((data / "servers.log").open("ab"))
    postgres = PrivatePostgres(folder, 5432, "secret")
    with (data / "postgres/cluster/pg_hba.conf").open("a") as access:
        access.write("host all all 10.0.0.0/24 scram-sha-256\n")
    return {
        "WYPS_DATABASE_URL": _serve(cleanup, log, postgres, "--listen_addresses=*"),
        "WYPS_REDIS_URL": _serve(cleanup, log, PrivateRedis(folder, 6379, "secret"), "--bind", "*"),
    }
