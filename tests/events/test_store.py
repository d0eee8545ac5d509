import psycopg
import pytest

from tests.support.client import at_once
from wyps._events import store
from wyps._events.event import Head, NewEvent

NOTE = NewEvent("note", 1, {"z": 1, "a": "é"})


def append(connection, additions, time=1000):
    with connection.transaction():
        return store.append(connection, time, additions)


def test_events_read_back_as_a_chain_of_the_very_bytes_hashed(connection):
    first, second = append(connection, {Head("a"): [NOTE, NOTE]})
    assert list(store.read(connection, Head("a"))) == [first, second]
    assert (first.previous, second.previous, second.version) == (None, first.hash, 2)
    assert list(store.read(connection, first.head)) == [second]


def test_a_stream_longer_than_a_page_is_read_whole(connection):
    append(connection, {Head("a"): [NOTE] * 1001})
    assert [event.version for event in store.read(connection, Head("a"))] == [*range(1, 1002)]


def test_time_never_runs_backwards_in_a_stream(connection):
    (first,) = append(connection, {Head("a"): [NOTE]}, time=2000)
    assert append(connection, {first.head: [NOTE]}, time=1000)[0].time == 2000


def test_a_conflict_on_one_stream_stores_nothing_in_the_others(connection):
    append(connection, {Head("b"): [NOTE]})
    with pytest.raises(store.Conflict, match="b was expected at version 0, but version 1 is taken"):
        append(connection, {Head("a"): [NOTE], Head("b"): [NOTE]})
    assert store.versions(connection, ["a", "b"]) == {"a": 0, "b": 1}


def test_of_writers_that_race_for_two_streams_in_either_order_exactly_one_wins(database):
    def writer(*streams):
        def write():
            with psycopg.connect(database, autocommit=True) as own:
                try:
                    return len(append(own, {Head(stream): [NOTE] for stream in streams}))
                except store.Conflict:
                    return 0

        return write

    assert sorted(at_once(*[writer("a", "b"), writer("b", "a")] * 8)) == [0] * 15 + [2]


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE events SET hash = ''",
        "DELETE FROM events",
        "TRUNCATE events",
        "INSERT INTO events SELECT * FROM events"
        " ON CONFLICT (stream, version) DO UPDATE SET hash = ''",
    ],
)
def test_the_database_refuses_to_change_the_log(connection, statement):
    append(connection, {Head("a"): [NOTE]})
    with pytest.raises(psycopg.errors.RestrictViolation, match="events are immutable"):
        connection.execute(statement)


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE events SET canonical = replace(canonical, 'é', 'e') WHERE version = 2",
        "UPDATE events SET canonical = 'nonsense' WHERE version = 2",
        "DELETE FROM events WHERE version = 2",
    ],
)
def test_reading_notices_what_a_superuser_changed(connection, statement):
    append(connection, {Head("a"): [NOTE] * 3})
    connection.execute("ALTER TABLE events DISABLE TRIGGER ALL")
    connection.execute(statement)
    with pytest.raises(store.BrokenChain, match="event 2 of a"):
        list(store.read(connection, Head("a")))
