"""Writing the tables as CSV files, a game at a time."""

import csv
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from wyps._services.export import selection
from wyps._services.export.archive import Archive
from wyps._services.export.rows import COLUMNS, Rows
from wyps._services.export.selection import Selection
from wyps._services.games.past import Step

_PIECE = 1 << 16


def write(
    archive: Archive, games: Iterable[Sequence[Step]], folder: Path, encoding: str = "utf-8"
) -> dict[str, int]:
    """Gives the number of rows in each file. Files from before are replaced only by whole ones."""
    counts = dict.fromkeys(COLUMNS, 0)
    columns = {table: names.split() for table, names in COLUMNS.items()}
    with tempfile.TemporaryDirectory(dir=folder, prefix=".export-") as drafts:
        with ExitStack() as scope:
            rows, writers = scope.enter_context(closing(Rows(archive))), {}
            for table, names in columns.items():
                path = Path(drafts, f"{table}.csv")
                file = scope.enter_context(path.open("w", encoding=encoding, newline=""))
                csv.writer(file).writerow(names)
                # Text is always quoted: a spreadsheet that splits at semicolons must not find a
                # formula inside a name.
                writers[table] = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
            for steps in games:
                for table, row in rows.of(steps):
                    writers[table].writerow(map(_cell, map(row.get, columns[table])))
                    counts[table] += 1
        for path in Path(drafts).iterdir():
            path.replace(folder / path.name)
    return {f"{table}.csv": count for table, count in counts.items()}


def _cell(value: object) -> object:
    return str(value).lower() if isinstance(value, bool) else value


def zipped(archive: Archive, competition: str) -> Iterator[bytes]:
    """A competition's tables. They are made before this returns, and then read from a file."""
    file = tempfile.TemporaryFile()  # noqa: SIM115
    with tempfile.TemporaryDirectory() as folder, ZipFile(file, "w", ZIP_DEFLATED) as packed:
        games = selection.games(archive, Selection(competition))
        # Without the mark, Excel reads the names in its own code page.
        for name in write(archive, games, Path(folder), "utf-8-sig"):
            with Path(folder, name).open("rb") as table, packed.open(name, "w") as member:
                for piece in _pieces(table):
                    member.write(piece)
                    # Lets a web process take its moves in between.
                    time.sleep(0.0001)
    file.seek(0)
    return _pieces(file)


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        while piece := file.read(_PIECE):
            yield piece
