"""Make a platform from a backup, in an empty folder, and sign a notice of where history resumes."""

import os
import shutil
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

from wyps._services.cli.options import add_data, data_folder
from wyps._services.core.decoding import MIB
from wyps._services.core.refusals import CannotRun
from wyps._services.stack.folder import DataFolder


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="from `wyps backup`; - for standard input")
    add_data(parser)


def run(options: Namespace) -> int:
    import psycopg

    from wyps._services.audit.checkpoints import announce_restore
    from wyps._services.audit.tlog import origin_of
    from wyps._services.core import keys
    from wyps._services.operations import backup
    from wyps._services.stack import servers

    folder, own_server = data_folder(options), os.environ.get("WYPS_DATABASE_URL")
    with _source(options.file, _free_space(folder.path)) as file:
        archive, manifest = backup.opened(file)
        with (
            _filled_or_left_empty(folder),
            nullcontext(own_server) if own_server else servers.postgres_alone(folder) as url,
            psycopg.connect(url, autocommit=True) as connection,
            connection.transaction(),
        ):
            backup.load_tables(connection, archive, manifest)
            backup.load_keys(archive, folder.path)
            signer = keys.signer_in(folder.path)
            keys.publish(connection, signer)
            notice = announce_restore(connection, signer, manifest.taken_at)
    taken = datetime.fromtimestamp(manifest.taken_at / 1000, UTC)
    print(f"Restored into {folder.path}, as of {taken:%Y-%m-%d %H:%M:%S} UTC.")
    print(f"The transparency log's tree is closed, and {origin_of(notice)} begins.")
    print(f"The platform will publish this notice:\n\n{notice.rstrip()}")
    return 0


@contextmanager
def _source(name: str, limit: int) -> Iterator[IO[bytes]]:
    with ExitStack() as held:
        file: IO[bytes]
        if name == "-":
            # A zip file is read from its end.
            file = held.enter_context(tempfile.TemporaryFile())
            limit = min(limit, _free_space(Path(tempfile.gettempdir())) - 2 * MIB)
            while file.tell() <= limit and (piece := sys.stdin.buffer.read(MIB)):
                file.write(piece)
            file.flush()
        else:
            try:
                file = held.enter_context(Path(name).expanduser().open("rb"))
            except OSError as error:
                raise CannotRun(f"cannot read {name}: {error.strerror}") from error
        if os.fstat(file.fileno()).st_size > limit:
            raise CannotRun(
                f"the backup is too large: the limit is the free disk space, {limit // MIB:,} MiB"
            )
        yield file


def _free_space(path: Path) -> int:
    path = path.absolute()
    return shutil.disk_usage(next(p for p in (path, *path.parents) if p.exists())).free


@contextmanager
def _filled_or_left_empty(folder: DataFolder) -> Iterator[None]:
    def contents() -> list[Path]:
        return [path for path in folder.path.glob("*") if path.name != "lost+found"]

    if contents():
        raise CannotRun(f"{folder.path} is not empty: name a new folder with --data")
    with folder.claimed():
        try:
            yield
        except BaseException:
            for path in contents():
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            raise
