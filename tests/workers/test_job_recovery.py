import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from tests.support.stack import eventually
from wyps._events import jobs, store
from wyps._events.connection import now
from wyps._events.event import Head, NewEvent
from wyps._services.core import outages, presence
from wyps._services.core.backend import Backend
from wyps._services.core.broker import MOST_WAKES
from wyps._services.core.settings import Settings
from wyps._services.games import commands as games
from wyps._services.games import decide
from wyps._workers.batches import TOGETHER
from wyps._workers.runner import Runner
from wyps._workers.sweeper import sweep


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
        transaction.begin().execute("INSERT INTO seeds VALUES (%s, '')", (stream,))
        if stream == "bad":
            raise RuntimeError("always fails")

    ask(connection, "bad", "good")
    Runner(backend, "q", {"kind": handle}).drain()
    assert connection.execute("SELECT game FROM seeds").fetchall() == [("good",)]
    left = connection.execute("SELECT error, due > 0 FROM jobs").fetchall()
    assert left == [("bad: always fails", True)]


def test_the_effects_of_a_job_that_lost_its_lease_do_not_commit(backend, connection):
    def handle(transaction, stream):
        transaction.begin().execute("INSERT INTO seeds VALUES (%s, '')", (stream,))
        connection.execute("UPDATE jobs SET lease = gen_random_uuid()")

    ask(connection, "slow")
    Runner(backend, "q", {"kind": handle}).drain()
    assert connection.execute("SELECT game FROM seeds").fetchall() == []


def test_a_job_that_keeps_killing_its_worker_backs_off_and_is_shown(connection):
    ask(connection, "fatal")
    tries = 0
    while jobs.claim(connection, "q", lease_ms=0):
        tries += 1
    assert tries == 4
    assert [f.error for f in jobs.failing(connection)] == ["fatal: its worker keeps stopping"]


def test_a_frozen_process_loses_its_locks_and_the_wait_is_charged_to_no_clock(
    backend, connection, database, monkeypatch
):
    monkeypatch.setattr(presence, "_FROZEN_AFTER_MS", 200)
    with (
        psycopg.connect(database, application_name="wyps frozen") as frozen,
        psycopg.connect(database, application_name="wyps busy") as busy,
        ThreadPoolExecutor() as background,
    ):
        connection.execute("INSERT INTO workers VALUES ('wyps busy', 'q', '', now_ms() + 60000)")
        ask(frozen, "held")
        ask(busy, "pairing")

        def move():
            with backend.connection() as own:
                ask(own, "held")

        held_up = background.submit(move)
        eventually(lambda: connection.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount)
        time.sleep(0.2)
        outages.beat(connection)
        presence.evict_frozen(connection)
        held_up.result(10)
        with pytest.raises(psycopg.OperationalError):
            frozen.commit()
        busy.commit()
    assert outages.between(connection, 0, now(connection)) >= 100


def test_a_batch_is_done_together_and_one_bad_job_in_it_spoils_no_other(
    backend, connection, monkeypatch
):
    batches = []

    def handle_all(transaction, streams):
        batches.append(sorted(streams))
        for stream in streams:
            transaction.begin().execute("INSERT INTO seeds VALUES (%s, '')", (stream,))
        if "bad" in streams:
            raise RuntimeError("always fails")

    monkeypatch.setitem(TOGETHER, "kind", handle_all)
    runner = Runner(backend, "q", {"kind": lambda t, stream: handle_all(t, [stream])})
    for streams in (["a", "b"], ["bad", "c", "d"]):
        ask(connection, *streams)
        runner.drain()
    assert batches[:2] == [["a", "b"], ["bad", "c", "d"]]
    assert [game for (game,) in connection.execute("SELECT game FROM seeds ORDER BY 1")] == [
        *"abcd"
    ]
    assert connection.execute("SELECT stream FROM jobs").fetchall() == [("bad",)]


@pytest.mark.parametrize("reads_it_back", [False, True])
def test_an_event_and_its_jobs_are_stored_together_or_not_at_all(
    backend, connection, reads_it_back
):
    def change(transaction, priority):
        transaction.store(store.following(Head("a"), [NewEvent("note", 1, {})], transaction.now))
        if reads_it_back:
            assert store.versions(transaction.reader, ["a"]) == {"a": 1}
        transaction.request(jobs.Request("kind", "q", "a", 1, priority, 2**50))

    def stored():
        return connection.execute("SELECT FROM events UNION ALL SELECT FROM jobs").rowcount

    with pytest.raises(psycopg.errors.NotNullViolation):
        backend.transact(lambda transaction: change(transaction, None))
    assert stored() == 0
    backend.transact(lambda transaction: change(transaction, 5))
    assert stored() == 2
