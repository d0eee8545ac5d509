"""A backup: one zip file with every table, as of one instant, and the signing keys.

The tables are in the text form of COPY. So it needs no program besides this one, and it loads into
any version of Postgres and any later release.
"""

import json
import os
import shutil
import tempfile
import zlib
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import msgspec
from psycopg import sql

from wyps._events import migrate
from wyps._events.connection import Connection, now
from wyps._services.core.refusals import CannotRun
from wyps._services.core.schema import MIGRATIONS

FORMAT = 1
KEYS = "keys"

_MANIFEST = "manifest.json"
_CHUNK = 1 << 20


@dataclass(frozen=True)
class Manifest:
    format: int
    taken_at: int
    migrations: list[str]
    # Each with its columns, and after those that it refers to.
    tables: dict[str, list[str]]
    sequences: dict[str, int]


def write(connection: Connection, data: Path, file: IO[bytes]) -> Manifest:
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive, connection.transaction():
        connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        taken_at = now(connection)
        applied = connection.execute("SELECT name FROM migrations ORDER BY name").fetchall()
        counted = connection.execute(
            "SELECT sequencename, last_value FROM pg_sequences"
            " WHERE schemaname = current_schema() AND last_value IS NOT NULL"
        ).fetchall()
        names = [name for (name,) in applied]
        manifest = Manifest(FORMAT, taken_at, names, _tables(connection), dict(counted))
        for table, columns in manifest.tables.items():
            with (
                archive.open(f"tables/{table}", "w", force_zip64=True) as member,
                connection.cursor().copy(_copy(table, columns, "TO STDOUT")) as rows,
            ):
                chunk = bytearray()
                for row in rows:
                    chunk += row
                    if len(chunk) > _CHUNK:
                        member.write(chunk)
                        chunk.clear()
                member.write(chunk)
        for path in sorted(filter(Path.is_file, (data / KEYS).rglob("*"))):
            archive.writestr(path.relative_to(data).as_posix(), path.read_bytes())
        archive.writestr(_MANIFEST, json.dumps(vars(manifest), indent=1))
    return manifest


def opened(file: IO[bytes]) -> tuple[ZipFile, Manifest]:
    """Only once every part of it has passed its checksum."""
    try:
        archive = ZipFile(file)
        if damaged := archive.testzip():
            raise CannotRun(f"the backup is damaged, in {damaged}")
        manifest = msgspec.json.decode(archive.read(_MANIFEST), type=Manifest)
        for table in manifest.tables:
            archive.getinfo(f"tables/{table}")
    except (BadZipFile, KeyError, EOFError, zlib.error, msgspec.MsgspecError) as error:
        raise CannotRun("this is not a whole file from `wyps backup`") from error
    if manifest.format > FORMAT or not all(_migration(n).is_file() for n in manifest.migrations):
        raise CannotRun("the backup was written by a newer release: upgrade this one")
    return archive, manifest


def load_tables(connection: Connection, archive: ZipFile, manifest: Manifest) -> None:
    """Into an empty database, within the caller's transaction."""
    if _tables(connection):
        raise CannotRun("the database is not empty: restore into a new one")
    _migrate_as_far_as(connection, manifest.migrations)
    tables = [sql.Identifier(table) for table in manifest.tables]
    for name in tables:
        connection.execute(sql.SQL("ALTER TABLE {} DISABLE TRIGGER USER").format(name))
    # Migrations put in some rows, such as the house bots, that the backup has too.
    connection.execute(sql.SQL("TRUNCATE {} CASCADE").format(sql.SQL(", ").join(tables)))
    for table, columns in manifest.tables.items():
        with (
            archive.open(f"tables/{table}") as member,
            connection.cursor().copy(_copy(table, columns, "FROM STDIN")) as rows,
        ):
            while chunk := member.read(_CHUNK):
                rows.write(chunk)
    for name in tables:
        connection.execute(sql.SQL("ALTER TABLE {} ENABLE TRIGGER USER").format(name))
    for sequence, value in manifest.sequences.items():
        connection.execute("SELECT setval(quote_ident(%s), %s)", (sequence, value))
    migrate.migrate(connection, MIGRATIONS)
    connection.execute("ANALYZE")


def load_keys(archive: ZipFile, data: Path) -> None:
    for name in archive.namelist():
        parts = PurePosixPath(name).parts
        if parts[0] == KEYS and ".." not in parts and not name.endswith("/"):
            (data / KEYS).mkdir(mode=0o700, exist_ok=True)
            path = data.joinpath(*parts)
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(0o600)
            with path.open("wb") as file:
                file.write(archive.read(name))
                file.flush()
                os.fsync(file.fileno())


def _tables(connection: Connection) -> dict[str, list[str]]:
    rows = connection.execute(
        """
        SELECT relname,
            ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = class.oid AND attnum > 0
                  AND NOT attisdropped AND attgenerated = '' ORDER BY attnum),
            ARRAY(SELECT other.relname::text FROM pg_constraint JOIN pg_class AS other
                  ON other.oid = confrelid WHERE conrelid = class.oid AND confrelid <> class.oid)
        FROM pg_class AS class
        WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r'
            AND relpersistence = 'p' AND relname <> 'migrations'
        ORDER BY relname
        """
    ).fetchall()
    columns = {table: names for table, names, _ in rows}
    order = TopologicalSorter({table: referred for table, _, referred in rows}).static_order()
    return {table: columns[table] for table in order}


def _copy(table: str, columns: list[str], direction: str) -> sql.Composed:
    listed = sql.SQL(", ").join(map(sql.Identifier, columns))
    return sql.SQL("COPY {} ({}) {}").format(sql.Identifier(table), listed, sql.SQL(direction))


def _migration(name: str) -> Path:
    owner, _, stem = name.partition("/")
    return MIGRATIONS.get(owner, Path(os.devnull)) / f"{Path(stem).name}.sql"


def _migrate_as_far_as(connection: Connection, names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folders = {owner: Path(scratch, owner) for owner in MIGRATIONS}
        for folder in folders.values():
            folder.mkdir()
        for name in names:
            shutil.copy(_migration(name), folders[name.partition("/")[0]])
        migrate.migrate(connection, folders)
