"""Ways for Postgres to answer and yet store nothing."""

import errno
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress

import psycopg

from tests.support.stack import eventually

_IS_APART = "WYPS_FAULTS_OWN_MOUNTS"
_ROOM = 2**31
_MARGIN = 2**24


def take_own_mounts():
    """Start this program again where its mounts are its own, if the system allows that."""
    as_user = [] if os.geteuid() == 0 else ["--map-current-user", "--keep-caps"]
    unshare = ["unshare", "--mount", *as_user]
    if _IS_APART in os.environ or not shutil.which("unshare"):
        return
    if subprocess.run([*unshare, "true"], check=False, capture_output=True).returncode == 0:
        os.execvpe("unshare", [*unshare, *sys.orig_argv], os.environ | {_IS_APART: "1"})


def can_mount():
    return _IS_APART in os.environ


class SmallDisk:
    """A file system in memory. It goes when the program ends, and nothing else is ever filled."""

    def __init__(self, path):
        assert can_mount()
        self._path = path
        path.mkdir(mode=0o700, parents=True)
        self._mount("-t", "tmpfs", "-o", f"size={_ROOM},mode=700", "tmpfs")

    def _mount(self, *options):
        subprocess.run(["mount", *options, self._path], check=True)

    @contextmanager
    def full(self):
        assert self._path.is_mount()
        # Shrunk first, so that filling it takes little memory.
        self._mount("-o", f"remount,size={shutil.disk_usage(self._path).used + _MARGIN}")
        filler = self._path / "filler"
        try:
            with filler.open("wb", buffering=0) as file:
                try:
                    while file.write(bytes(4096)):
                        pass
                except OSError as error:
                    if error.errno != errno.ENOSPC:
                        raise
            yield
        finally:
            filler.unlink(missing_ok=True)
            self._mount("-o", f"remount,size={_ROOM}")

    def keep_and_remove(self, copy=None):
        if copy:
            shutil.copytree(self._path, copy)
        subprocess.run(["umount", "--lazy", self._path], check=True)


@contextmanager
def read_only(stack):
    def set_to(value):
        with suppress(psycopg.OperationalError), stack.connect() as connection:
            connection.execute(f"ALTER SYSTEM SET default_transaction_read_only = {value}")
            return connection.execute("SELECT pg_reload_conf()")

    eventually(lambda: set_to("on"), 120)
    try:
        yield
    finally:
        eventually(lambda: set_to("off"), 120)
