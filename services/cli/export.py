"""Write games, moves, results and rating changes as CSV tables, from a store or a mirror."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import TYPE_CHECKING

from wyps._services.cli.options import add_data, database
from wyps._services.core.refusals import CannotRun, NotFound

if TYPE_CHECKING:
    from wyps._services.export.archive import Archive

_DAY_MS = 24 * 3_600_000


def _midnight(text: str) -> int:
    try:
        return int(datetime.combine(date.fromisoformat(text), time(), UTC).timestamp()) * 1000
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a date such as 2026-03-31") from None


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="where the tables are written")
    add_data(parser)
    parser.add_argument(
        "--state", type=Path, metavar="DIR", help="read this mirror of `wyps monitor` instead"
    )
    for flag, which in (("--since", "later"), ("--until", "earlier")):
        parser.add_argument(
            flag,
            type=_midnight,
            metavar="DATE",
            help=f"only games that started on this day, in UTC, or {which}",
        )
    parser.add_argument(
        "--competition", metavar="ID", help="only the games of this competition, series or club"
    )


def run(options: Namespace) -> int:
    from tqdm import tqdm

    from wyps._services.audit.findings import counted
    from wyps._services.export import selection, writing

    if options.data and options.state:
        raise CannotRun("give either --data or --state, since an export has one source")
    since = -(2**63) if options.since is None else options.since
    until = 2**63 if options.until is None else options.until + _DAY_MS
    if since >= until:
        raise CannotRun("--since is later than --until")
    wanted, folder = selection.Selection(options.competition, since, until), options.folder
    try:
        with _archive(options) as archive:
            folder.mkdir(parents=True, exist_ok=True)
            games = selection.games(archive, wanted)
            bar = tqdm(games, "Exporting", unit=" games", leave=False, disable=None)
            counts = writing.write(archive, bar, folder)
    except NotFound as error:
        raise CannotRun(str(error)) from error
    except OSError as error:
        raise CannotRun(f"cannot write to {folder}: {error.strerror}") from error
    for name, rows in counts.items():
        print(f"{folder / name}: {counted(rows, 'row')}")
    return 0


@contextmanager
def _archive(options: Namespace) -> Iterator["Archive"]:
    import sqlite3

    from wyps._events import store
    from wyps._services.export.archive import StoreArchive
    from wyps._services.monitor.mirror import FILE, DamagedMirror, Mirror

    # A mirror is data too, so --data may name one.
    folder = Path(options.state or options.data or "").expanduser()
    if not (options.state or (options.data and (folder / FILE).exists())):
        with database(options) as connection, store.snapshot(connection):
            yield StoreArchive(connection)
        return
    try:
        with closing(Mirror(folder)) as mirror, mirror.transaction():
            if behind := mirror.count_unfetched():
                print(f"The mirror has yet to catch up on {behind:,} streams.", file=sys.stderr)
            yield mirror
    except sqlite3.Error as error:
        raise DamagedMirror(folder, error) from error
