"""Starting a data folder's private Postgres and Redis."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from wyps._services.stack import ports
from wyps._services.stack.folder import DataFolder
from wyps._services.stack.postgres import PrivatePostgres
from wyps._services.stack.redis import PrivateRedis
from wyps._services.stack.supervisor import Supervisor, stop_leftovers


def start_postgres(supervisor: Supervisor, folder: DataFolder) -> str:
    postgres = PrivatePostgres(folder, *_port_and_password(folder, "postgres_port"))
    supervisor.start(postgres.part)
    supervisor.wait_until(postgres.is_ready, "Postgres")
    return postgres.url


def start_redis(supervisor: Supervisor, folder: DataFolder) -> str:
    redis = PrivateRedis(folder, *_port_and_password(folder, "redis_port"))
    supervisor.start(redis.part)
    supervisor.wait_until(redis.is_ready, "Redis")
    return redis.url


@contextmanager
def postgres_alone(folder: DataFolder) -> Iterator[str]:
    """For a command that needs the database of a folder which it has claimed."""
    stop_leftovers(folder.recall("running").get("processes", []))
    with Supervisor() as supervisor:
        yield start_postgres(supervisor, folder)
        return
    # The supervisor takes a stop for a normal end, but this work is not done.
    raise KeyboardInterrupt


def _port_and_password(folder: DataFolder, name: str) -> tuple[int, str]:
    kept: dict[str, Any] = folder.recall("servers")
    kept.setdefault("password", secrets.token_hex(24))
    others = [port for key, port in kept.items() if key.endswith("_port") and key != name]
    kept[name] = ports.free_port(kept.get(name), others)
    folder.remember("servers", kept)
    return kept[name], kept["password"]
