"""Have the workers build every projection again from the events, and wait."""

import sys
import time
from argparse import ArgumentParser, Namespace

from wyps._services.cli.options import add_data, server_url, whole_number


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument(
        "--patience",
        type=whole_number(1, 86_400),
        default=30,
        metavar="SECONDS",
        help="give up when no worker has worked on it for this long (default: %(default)s)",
    )


def run(options: Namespace) -> int:
    import psycopg

    from wyps._events import jobs
    from wyps._services.core import schema
    from wyps._services.projections.rebuild_jobs import REBUILD_KINDS, enqueue_rebuild

    url = server_url(options, "database_url")
    schema.prepare(url)
    with psycopg.connect(url, autocommit=True) as connection:
        began = last_progress = time.monotonic()
        left = enqueue_rebuild(connection)
        while (backlog := jobs.backlog(connection, REBUILD_KINDS)).jobs > len(backlog.errors):
            if backlog.running or backlog.jobs != left:
                left, last_progress = backlog.jobs, time.monotonic()
            if time.monotonic() - last_progress > options.patience:
                print(
                    "wyps: no projections worker is running; the rebuild will be done by the "
                    "next one that starts.",
                    file=sys.stderr,
                )
                return 1
            time.sleep(0.05)
        if backlog.errors:
            jobs.cancel_all(connection, REBUILD_KINDS)
            for error in sorted(backlog.errors):
                print(f"wyps: could not rebuild {error}.", file=sys.stderr)
            return 1
    print(f"Rebuilt every projection in {time.monotonic() - began:.1f} seconds.")
    return 0
