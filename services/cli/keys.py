"""Show the server's signing key, or replace it without breaking old receipts."""

import time
from argparse import ArgumentParser, Namespace

from wyps._services.cli.options import add_data, data_folder
from wyps._services.core.refusals import CannotRun


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "action",
        nargs="?",
        choices=("list", "rotate"),
        default="list",
        help="rotate makes a new key, which a running server uses at once (default: %(default)s)",
    )
    add_data(parser)


def run(options: Namespace) -> int:
    from wyps._events.signing import key_id
    from wyps._services.core import keys

    data = data_folder(options).path
    if not keys.key_file(data).is_file():
        raise CannotRun(f"there is no key in {data}: name the web server's folder with --data")
    if options.action == "rotate":
        keys.rotate(data, time.time_ns() // 1_000_000)
    signer = keys.signer_in(data)
    for key in reversed(keys.line_of(signer)):
        print(key_id(key), key.hex(), "current" if key == signer.public_key else "retired")
    if options.action == "rotate":
        print("Make a new backup now: the old ones hold only the retired key.")
    return 0
