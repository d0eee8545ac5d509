"""Bringing a database up to date from folders of numbered SQL files."""

from collections.abc import Mapping
from pathlib import Path

from wyps._events.connection import Connection
from wyps._events.store import lock

MIGRATIONS = Path(__file__).parent / "migrations"


class NewerDatabase(Exception):
    pass


def migrate(connection: Connection, folders: Mapping[str, Path]) -> list[str]:
    """Apply what is missing, all or nothing, and name it. Safe to run from many processes."""
    known = {
        f"{owner}/{path.stem}": path
        for owner, folder in folders.items()
        for path in sorted(folder.glob("*.sql"))
    }
    with connection.transaction():
        lock(connection, "migrations")
        connection.execute(
            "CREATE TABLE IF NOT EXISTS migrations"
            " (name text PRIMARY KEY, applied timestamptz NOT NULL DEFAULT now())"
        )
        applied = {name for (name,) in connection.execute("SELECT name FROM migrations")}
        if unknown := sorted(applied - known.keys()):
            raise NewerDatabase(
                f"the database was written by a newer release (it has migration {unknown[0]}): "
                "upgrade this one"
            )
        missing = [name for name in known if name not in applied]
        for name in missing:
            connection.execute(known[name].read_bytes())
            connection.execute("INSERT INTO migrations (name) VALUES (%s)", (name,))
    return missing
