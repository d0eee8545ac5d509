"""A private Postgres in the data folder, on loopback, behind a password."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import psycopg

from wyps._services.core.refusals import CannotRun
from wyps._services.stack import programs
from wyps._services.stack.folder import DataFolder
from wyps._services.stack.ports import LOOPBACK
from wyps._services.stack.supervisor import Part


class PrivatePostgres:
    def __init__(self, folder: DataFolder, port: int, password: str) -> None:
        self._server = f"postgresql://wyps:{password}@{LOOPBACK}:{port}"
        self.url = f"{self._server}/wyps"
        self._home = folder.path / "postgres"
        self._home.mkdir(mode=0o700, exist_ok=True)
        self._user = programs.postgres_user()
        version = self._home / "cluster" / "PG_VERSION"
        self._bin = programs.postgres(int(version.read_text()) if version.exists() else None)
        self._own(self._home)

        # Postgres's user may be unable to enter the folders above, such as root's home.
        # An inherited descriptor leads straight to this one, and opens up nothing else.
        descriptor = os.open(self._home, os.O_RDONLY | os.O_DIRECTORY)
        by_descriptor = Path(f"/proc/self/fd/{descriptor}")
        self._home_for_postgres = (
            by_descriptor if self._user and by_descriptor.exists() else self._home
        )
        self._options = {"pass_fds": [descriptor], **programs.as_user(self._user)}
        self._environment = programs.environment_for(self._bin)

        if not version.exists():
            self._initialise(password)
        settings = {
            "listen_addresses": LOOPBACK,
            "port": port,
            "unix_socket_directories": "",
            "max_connections": 300,
            "jit": "off",
            # The table of jobs turns over many times in the default minute.
            "autovacuum_naptime": "10s",
        }
        self.part = Part(
            role="postgres",
            command=[
                *(self._bin / "postgres", "-D", self._home_for_postgres / "cluster"),
                *(f"--{name}={value}" for name, value in settings.items()),
            ],
            environment=self._environment,
            log=folder.log("postgres"),
            stop_signal=signal.SIGINT,
            is_server=True,
            popen_options=self._options,
            before_each_start=self._clear_stale_lock,
        )

    def is_ready(self) -> bool:
        try:
            connection = psycopg.connect(
                f"{self._server}/postgres", autocommit=True, connect_timeout=2
            )
        except psycopg.OperationalError as error:
            if "password authentication failed" in str(error):
                raise CannotRun(
                    f"the password in {self._home.parent}/servers.json is not this database's: "
                    "restore that file from a backup"
                ) from error
            return False
        with connection:
            if not connection.execute("SELECT FROM pg_database WHERE datname = 'wyps'").rowcount:
                connection.execute("CREATE DATABASE wyps")
        return True

    def _initialise(self, password: str) -> None:
        """Into a draft that is renamed last, so that an interrupted start leaves nothing broken."""
        shutil.rmtree(self._home / "draft", ignore_errors=True)
        password_file = self._home / "password"
        password_file.write_text(password)
        self._own(password_file)
        done = subprocess.run(
            [
                self._bin / "initdb",
                f"--pgdata={self._home_for_postgres / 'draft'}",
                f"--pwfile={self._home_for_postgres / 'password'}",
                *("--username=wyps", "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C"),
            ],
            cwd="/",
            env=self._environment,
            capture_output=True,
            text=True,
            check=False,
            **self._options,
        )
        password_file.unlink()
        if done.returncode:
            raise CannotRun(
                f"Postgres could not create its database: {' '.join(done.stderr.split())}"
            )
        (self._home / "draft").rename(self._home / "cluster")

    def _own(self, path: Path) -> None:
        if self._user and path.stat().st_uid != self._user.pw_uid:
            for inner in [*path.rglob("*"), path]:
                os.chown(inner, self._user.pw_uid, self._user.pw_gid, follow_symlinks=False)

    def _clear_stale_lock(self) -> None:
        # We hold the folder and our last Postgres is dead. But its pid may be a zombie's or
        # someone else's by now, and Postgres would take that for a running server.
        (self._home / "cluster" / "postmaster.pid").unlink(missing_ok=True)
