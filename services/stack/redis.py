"""A private Redis on loopback, behind a password. It saves nothing: Postgres holds the work."""

from redis import Redis, RedisError

from wyps._services.core.redis_address import why_not_an_address
from wyps._services.stack import programs
from wyps._services.stack.folder import DataFolder
from wyps._services.stack.ports import LOOPBACK
from wyps._services.stack.supervisor import Part


class PrivateRedis:
    def __init__(self, folder: DataFolder, port: int, password: str) -> None:
        self.url = f"redis://:{password}@{LOOPBACK}:{port}/0"
        program = programs.redis()
        # In a file, since anyone on the machine can read a command line.
        settings = folder.write_secret(
            "redis.conf",
            f'bind {LOOPBACK}\nport {port}\nrequirepass {password}\nsave ""\nloglevel warning\n',
        )
        self.part = Part(
            role="redis",
            command=[program, settings, "--dir", folder.path],
            environment=programs.environment_for(program),
            log=folder.log("redis"),
            is_server=True,
        )

    def is_ready(self) -> bool:
        return why_not_answering(self.url) is None


def why_not_answering(url: str) -> str | None:
    if cause := why_not_an_address(url):
        return cause
    try:
        with Redis.from_url(url, socket_timeout=2, socket_connect_timeout=2) as redis:
            redis.ping()
    except (RedisError, OSError) as error:
        return str(error)
    return None
