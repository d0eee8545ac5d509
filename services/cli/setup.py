"""Install the Postgres and the Redis that `wyps up` needs, unless they are there already."""

import os
from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    pass


def run(options: Namespace) -> int:
    from wyps._services.stack import programs

    if not os.environ.get("WYPS_DATABASE_URL"):
        programs.postgres()
    if not os.environ.get("WYPS_REDIS_URL"):
        programs.redis()
    return 0
