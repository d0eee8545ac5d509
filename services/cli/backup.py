"""Save the database and the signing keys in one file, while games go on."""

import os
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from wyps._services.cli.options import add_data, data_folder, running_stack, server_url
from wyps._services.core.refusals import CannotRun


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="where to write it; - for standard output")
    add_data(parser)


def run(options: Namespace) -> int:
    import psycopg

    from wyps._services.operations import backup
    from wyps._services.stack import servers

    folder = data_folder(options)
    with ExitStack() as held:
        file = held.enter_context(_destination(options.file))
        is_meant = options.data or not os.environ.get("WYPS_DATABASE_URL")
        if is_meant and (folder.path / "postgres").is_dir() and not running_stack(options):
            held.enter_context(folder.claimed())
            url = held.enter_context(servers.postgres_alone(folder))
        else:
            url = server_url(options, "database_url")
        backup.write(held.enter_context(psycopg.connect(url, autocommit=True)), folder.path, file)
    if not (folder.path / backup.KEYS).is_dir():
        print(
            f"wyps: {folder.path} has no signing key, so the backup has none: "
            "name the web server's folder with --data.",
            file=sys.stderr,
        )
    if options.file != "-":
        print(f"Saved {options.file}. It holds passwords' hashes and keys: keep it private.")
    return 0


@contextmanager
def _destination(name: str) -> Iterator[IO[bytes]]:
    """A backup that fails half-way never replaces an earlier one."""
    if name == "-":
        if sys.stdout.isatty():
            raise CannotRun("a backup is not text: send it to a file, or run with no terminal")
        yield sys.stdout.buffer
        return
    path = Path(name).expanduser().resolve()
    if path.exists() and not path.is_file():
        raise CannotRun(f"{name} is not a file: name one, such as wyps-backup.zip")
    try:
        descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".wyps-backup-")
    except OSError as error:
        raise CannotRun(f"cannot write {name}: {error.strerror}") from error
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
