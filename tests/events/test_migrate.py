import psycopg
import pytest

from tests.support.client import at_once
from wyps._events.migrate import NewerDatabase, migrate
from wyps._services.core.schema import MIGRATIONS


def test_servers_that_start_together_migrate_once(empty_database):
    def start():
        with psycopg.connect(empty_database, autocommit=True) as own:
            return migrate(own, MIGRATIONS)

    applied = sorted(at_once(start, start, start), key=len)
    assert applied[:2] == [[], []]
    assert applied[2][0] == "events/0001_log"


def test_a_failed_migration_leaves_nothing_behind(connection, tmp_path):
    (tmp_path / "0001_good.sql").write_text("CREATE TABLE extra ()")
    (tmp_path / "0002_bad.sql").write_text("nonsense")
    with pytest.raises(psycopg.errors.SyntaxError):
        migrate(connection, MIGRATIONS | {"test": tmp_path})
    (tmp_path / "0002_bad.sql").unlink()
    assert migrate(connection, MIGRATIONS | {"test": tmp_path}) == ["test/0001_good"]


def test_a_database_from_a_newer_release_is_refused(connection):
    connection.execute("INSERT INTO migrations (name) VALUES ('services/9999_future')")
    with pytest.raises(NewerDatabase, match="services/9999_future"):
        migrate(connection, MIGRATIONS)


def test_each_new_migration_has_a_number_of_its_own():
    """The first release shares some numbers, and the names in a database cannot change."""
    numbers = [
        int(path.name[:4]) for folder in MIGRATIONS.values() for path in folder.glob("*.sql")
    ]
    later = [number for number in numbers if number > 6]
    assert len(numbers) - len(later) == 11
    assert len(set(later)) == len(later)
