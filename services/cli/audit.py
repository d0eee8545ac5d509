"""Check every stored game, tournament, rating and projection, and the checkpoints."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from wyps._services.botkit.cores import cores
from wyps._services.cli.options import (
    add_data,
    data_folder,
    running_stack,
    server_url,
    whole_number,
)
from wyps._services.cli.verify import add_key
from wyps._services.core.refusals import CannotRun

if TYPE_CHECKING:
    from wyps._services.audit.checkpoint_audit import Evidence


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument(
        "--checkpoint",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a copy of /api/v1/checkpoints/latest that someone kept; may be repeated",
    )
    add_key(parser)
    add_jobs(parser)


def add_jobs(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--jobs",
        type=whole_number(1, 64),
        default=min(cores(), 16),
        metavar="N",
        help="processes to use (default: %(default)s)",
    )


def run(options: Namespace) -> int:
    import psycopg
    from tqdm import tqdm

    from wyps._services.audit import store
    from wyps._services.audit.findings import counted, printable

    url = server_url(options, "database_url")
    evidence, trust = _evidence(options, url)
    streams, events, bad, remarks = 0, 0, set[str](), []
    try:
        parts = store.parts_of(url, evidence)
        with store.auditing(url, parts, options.jobs) as tallies:
            for tally in tqdm(tallies, "Auditing", len(parts), leave=False, disable=None):
                streams, events = streams + tally.streams, events + tally.events
                remarks += tally.remarks
                for subject, reason in tally.faults:
                    bad.add(subject)
                    tqdm.write(printable(f"BAD {subject}: {reason.rstrip('.')}."))
    except (psycopg.OperationalError, psycopg.ProgrammingError) as error:
        raise CannotRun(f"cannot audit the database: {str(error).splitlines()[0]}") from error
    print("\n".join(map(printable, (*remarks, trust))))
    if bad:
        print(f"FAILED: {len(bad):,} bad, in a store of {counted(streams, 'stream')}.")
        return 1
    print(
        f"All is well: {counted(streams, 'stream')} with {counted(events, 'event')} were judged "
        "again, and every projection agrees."
    )
    return 0


def _evidence(options: Namespace, url: str) -> tuple["Evidence", str]:
    """With a sentence on whose keys are trusted."""
    from wyps._services.audit import checkpoints, files
    from wyps._services.audit.checkpoint_audit import Evidence
    from wyps._services.core import keys

    pins, data = files.pins_in(options.key), data_folder(options).path
    kept = {str(path): files.checkpoint_in(path) for path in options.checkpoint}
    trust = "Checkpoints were held to the keys that you pinned."
    # The default folder may belong to another database than the one in the environment.
    is_named = options.data or os.environ.get("WYPS_DATA")
    is_its_own = is_named or running_stack(options).get("database_url") == url
    if is_its_own and os.access(keys.key_file(data), os.R_OK):
        kept |= {str(path): note for path, note in checkpoints.copies_in(data).items()}
        if not pins:
            pins = {key.hex() for key in keys.line_of(keys.signer_in(data))}
            trust = f"Checkpoints were held to the keys in {keys.key_file(data).parent}."
    elif not pins:
        trust = (
            "Checkpoints were held only to the keys in the database, which its superuser could "
            "replace: use --data, --key or --checkpoint."
        )
    return Evidence(pins, kept), trust
