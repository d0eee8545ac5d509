import pytest

from wyps._events import jobs, store
from wyps._events.connection import now
from wyps._events.event import Head, NewEvent


def ask(connection, stream="a", version=1, priority=5, due=0, queue="q"):
    jobs.enqueue(connection, [jobs.Request("kind", queue, stream, version, priority, due)])


def test_a_job_commits_with_its_events_or_not_at_all(connection):
    with connection.transaction(force_rollback=True):
        store.append(connection, 0, {Head("a"): [NewEvent("note", 1, {})]})
        ask(connection)
    assert jobs.claim(connection, "q") is None
    assert store.versions(connection, ["a"]) == {"a": 0}


def test_the_most_urgent_due_job_of_the_queue_is_claimed_first(connection):
    ask(connection, "usual")
    ask(connection, "urgent", priority=0, due=1)
    ask(connection, "tomorrow", priority=0, due=now(connection) + 86_400_000)
    ask(connection, "elsewhere", priority=0, queue="other")
    assert jobs.waiting(connection, "q", 10) == 2
    assert [jobs.claim(connection, "q").stream for _ in range(2)] == ["urgent", "usual"]
    assert jobs.claim(connection, "q") is None


def test_a_job_asked_for_again_while_it_runs_runs_again_afterwards(connection):
    ask(connection)
    running = jobs.claim(connection, "q")
    ask(connection, version=2)
    assert jobs.claim(connection, "q") is None
    jobs.complete(connection, running)
    jobs.complete(connection, jobs.claim(connection, "q"))
    assert jobs.backlog(connection, ["kind"]).jobs == 0


def test_only_a_request_from_the_latest_version_can_put_a_job_off(connection):
    later = now(connection) + 60_000
    ask(connection, version=2)
    ask(connection, version=1, due=later)
    assert jobs.waiting(connection, "q", 1) == 1
    ask(connection, version=2, due=later)
    assert jobs.waiting(connection, "q", 1) == 0


def test_a_worker_whose_lease_was_taken_over_cannot_complete(connection):
    ask(connection)
    stalled = jobs.claim(connection, "q", lease_ms=0)
    successor = jobs.claim(connection, "q")
    with pytest.raises(jobs.LeaseLost):
        jobs.complete(connection, stalled)
    assert successor.attempts == 2


def test_a_renewed_lease_is_kept(connection):
    ask(connection)
    jobs.renew(connection, jobs.claim(connection, "q", lease_ms=0))
    assert jobs.claim(connection, "q") is None
