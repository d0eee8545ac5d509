import pytest

from events import jobs
from services.core.backend import Backend
from services.core.broker import MOST_WAKES
from services.core.settings import Settings
from services.games import commands as games
from services.games import decide
from tests.support.stack import eventually
from workers.runner import Runner
from workers.sweeper import sweep


@pytest.fixture
def backend(stack, database, tmp_path):
    """With a database and a Redis database of its own, which no worker reads."""
    with Backend(Settings(database, stack.redis_url[:-1] + "2", tmp_path)) as own:
        yield own


def ask(connection, *streams):
    jobs.enqueue(connection, [jobs.Request("kind", "q", stream, 1, 5, 0) for stream in streams])


def test_the_sweeper_recovers_work_whose_message_was_lost(stack, api, tmp_path):
    terms = decide.create("standard", 7, "bot-club", "bot-novice", rated=False, clock=None)
    with Backend(Settings(stack.database_url, stack.redis_url[:-1] + "3", tmp_path)) as unheard:
        unheard.transact(lambda transaction: games.create(transaction, "unheard", terms))
    assert api.await_end({"id": "unheard"})["reason"] == "connection"


def test_the_sweeper_recovers_a_job_from_a_worker_that_died(stack, ada, bob):
    stream = f"game/{ada.challenge(bob.name)['id']}"
    stack.settle()
    stack.sql("DELETE FROM games WHERE stream = %s", stream)
    stack.sql(
        "INSERT INTO jobs (kind, queue, stream, version, priority, due, lease, leased_until)"
        " VALUES ('project', 'projections', %s, 1, 5, 0, gen_random_uuid(), now_ms() + 300)",
        stream,
    )
    assert eventually(lambda: stack.sql("SELECT version FROM games WHERE stream = %s", stream)) == [
        (1,)
    ]


def test_the_sweeper_does_not_flood_redis(backend, connection):
    ask(connection, *map(str, range(100)))
    for _ in range(5):
        sweep(backend, "q")
    assert backend.broker.unread_wakes("q") == MOST_WAKES


def test_a_failing_job_leaves_no_effects_backs_off_and_blocks_no_other(backend, connection):
    def handle(transaction, stream):
        transaction.connection.execute("INSERT INTO seeds VALUES (%s, '')", (stream,))
        if stream == "bad":
            raise RuntimeError("always fails")

    ask(connection, "bad", "good")
    Runner(backend, "q", {"kind": handle}).drain()
    assert connection.execute("SELECT game FROM seeds").fetchall() == [("good",)]
    left = connection.execute("SELECT error, due > 0 FROM jobs").fetchall()
    assert left == [("bad: always fails", True)]


def test_the_effects_of_a_job_that_lost_its_lease_do_not_commit(backend, connection):
    def handle(transaction, stream):
        transaction.connection.execute("INSERT INTO seeds VALUES (%s, '')", (stream,))
        connection.execute("UPDATE jobs SET lease = gen_random_uuid()")

    ask(connection, "slow")
    Runner(backend, "q", {"kind": handle}).drain()
    assert connection.execute("SELECT game FROM seeds").fetchall() == []
