"""Finding a Postgres and a Redis that serve, and installing them if there is none."""

import os
import pwd
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from wyps._services.core.refusals import CannotRun
from wyps._services.stack import debian

OLDEST_POSTGRES = 13
OLDEST_REDIS = 6

_HOMEBREW = (Path("/opt/homebrew"), Path("/usr/local"))


def postgres_user() -> pwd.struct_passwd | None:
    """Postgres refuses to run as root. Anyone else runs it as themselves."""
    if os.geteuid() != 0:
        return None
    try:
        return pwd.getpwnam("postgres")
    except KeyError:
        return pwd.getpwnam("nobody")


def as_user(user: pwd.struct_passwd | None) -> dict[str, Any]:
    """Arguments for `subprocess`."""
    return {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []} if user else {}


def environment_for(program: Path) -> dict[str, str]:
    return {"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC0", **debian.libraries_for(program)}


def postgres(major: int | None = None) -> Path:
    """The folder of its programs. Existing data needs the major version that wrote it."""

    def find() -> Path | None:
        for server in _postgres_candidates():
            version = _major_version(server, postgres_user())
            serves = version == major if major else version >= OLDEST_POSTGRES
            if serves and (server.parent / "initdb").exists():
                return server.parent
        return None

    if major:
        return _provided(find, f"postgres-{major}", [f"postgresql-{major}"], f"postgresql@{major}")
    return _provided(find, "postgres", ["postgresql"], "postgresql@17")


def redis() -> Path:
    def find() -> Path | None:
        on_path = (shutil.which(name) for name in ("redis-server", "valkey-server"))
        candidates = [
            *(Path(found) for found in on_path if found),
            *(prefix / "bin/redis-server" for prefix in _HOMEBREW),
            *(root / "usr/bin/redis-server" for root in debian.unpacked("redis")),
        ]
        return next((path for path in candidates if _major_version(path) >= OLDEST_REDIS), None)

    # Debian's server is only a link into redis-tools, which apt skips if the machine has it.
    return _provided(find, "redis", ["redis-server", "redis-tools"], "redis")


def _postgres_candidates() -> Iterator[Path]:
    if on_path := shutil.which("postgres"):
        yield Path(on_path).resolve()
    places = [
        (Path("/usr"), "lib/postgresql/*"),
        (Path("/usr"), "pgsql-*"),
        *((prefix, "opt/postgresql*") for prefix in _HOMEBREW),
        *((shelf, "postgres*/usr/lib/postgresql/*") for shelf in debian.shelves()),
    ]
    for folder, pattern in places:
        if os.access(folder, os.R_OK | os.X_OK):
            yield from sorted(folder.glob(f"{pattern}/bin/postgres"), reverse=True)


def _major_version(program: Path, user: pwd.struct_passwd | None = None) -> int:
    """0 if it does not run."""
    try:
        said = subprocess.run(
            [program, "--version"],
            capture_output=True,
            text=True,
            check=True,
            cwd="/",
            env=environment_for(program),
            **as_user(user),
        )
    except (OSError, subprocess.CalledProcessError):
        return 0
    number = re.search(r"\d+", said.stdout)
    return int(number[0]) if number else 0


def _provided(
    find: Callable[[], Path | None], name: str, packages: list[str], formula: str
) -> Path:
    if found := find():
        return found
    if sys.platform == "darwin" and shutil.which("brew"):
        subprocess.run(["brew", "install", formula], stdout=sys.stderr, check=False)
    elif debian.is_available():
        debian.shelve(name, packages)
    if found := find():
        return found
    raise CannotRun(
        f"found no {packages[0]} that runs here: install it, or name servers of your own in "
        "WYPS_DATABASE_URL and WYPS_REDIS_URL"
    )
