import secrets

import psycopg
import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.support")

from tests.support.client import Client  # noqa: E402
from tests.support.mail import PostOffice  # noqa: E402
from tests.support.stack import Stack  # noqa: E402
from wyps._services.core import schema  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.register_profile("thorough", deadline=None, database=None, max_examples=2000)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def stack(tmp_path_factory):
    """One platform for all tests that do not break it."""
    with Stack(tmp_path_factory.mktemp("stack") / "data") as running:
        yield running
    assert "Traceback" not in running.log.read_text()


@pytest.fixture(scope="session")
def post_office():
    with PostOffice() as running:
        yield running


@pytest.fixture(scope="session")
def slow_stack(tmp_path_factory, post_office):
    """A platform that sends mail, and whose clock the tests may move forward."""
    env = {"WYPS_SMTP_URL": post_office.url, "WYPS_MAIL_FROM": "WYPS <wyps@club.test>"}
    with Stack(tmp_path_factory.mktemp("slow") / "data", env=env) as running:
        yield running
    assert "Traceback" not in running.log.read_text()


@pytest.fixture
def api(stack):
    return Client(stack.url)


@pytest.fixture
def ada(api):
    return api.sign_up()


@pytest.fixture
def bob(api):
    return api.sign_up()


@pytest.fixture
def empty_database(stack):
    """The address of a new database that no worker is watching."""
    name = f"test_{secrets.token_hex(4)}"
    stack.sql(f"CREATE DATABASE {name}")
    yield f"{stack.database_url.rpartition('/')[0]}/{name}"
    stack.sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def database(empty_database):
    schema.prepare(empty_database)
    return empty_database


@pytest.fixture
def connection(database):
    with psycopg.connect(database, autocommit=True) as opened:
        yield opened
