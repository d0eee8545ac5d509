"""Check that a part on this host is at work, as a container's health check does."""

import socket
import sys
from argparse import ArgumentParser, Namespace

from wyps._services.cli.options import DEFAULT_PORT, add_data, server_url, whole_number
from wyps._services.core.job_kinds import QUEUES
from wyps._services.stack import ports


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "part", choices=("web", *QUEUES), help="the web server, or a worker's queue"
    )
    parser.add_argument(
        "--port",
        type=whole_number(1, 65535),
        default=DEFAULT_PORT,
        metavar="N",
        help="the web server's port (default: %(default)s)",
    )
    add_data(parser)


def run(options: Namespace) -> int:
    if options.part == "web":
        is_well = ports.is_ready(f"http://{ports.LOOPBACK}:{options.port}")
        complaint = f"no web server on port {options.port} can take moves"
    else:
        import psycopg

        from wyps._services.core import presence

        with psycopg.connect(server_url(options, "database_url"), connect_timeout=2) as connection:
            is_well = options.part in presence.workers(connection, socket.gethostname())
        complaint = f"no {options.part} worker on this host has reported lately"
    if not is_well:
        print(f"wyps: {complaint}.", file=sys.stderr)
    return 0 if is_well else 1
