"""Preparing the database before any part of the platform uses it."""

from pathlib import Path

import psycopg

from wyps._events import migrate
from wyps._events.connection import one
from wyps._services.core.refusals import CannotRun

MIGRATIONS = {"events": migrate.MIGRATIONS, "services": Path(__file__).parents[1] / "migrations"}


def prepare(database_url: str) -> None:
    try:
        with psycopg.connect(database_url, autocommit=True, connect_timeout=5) as connection:
            (encoding,) = one(connection.execute("SHOW server_encoding"))
            if encoding != "UTF8":
                raise CannotRun("the database must be created with the encoding UTF8")
            migrate.migrate(connection, MIGRATIONS)
    except migrate.NewerDatabase as error:
        raise CannotRun(str(error)) from error
    except psycopg.Error as error:
        raise CannotRun(f"cannot use the database: {str(error).splitlines()[0]}") from error
