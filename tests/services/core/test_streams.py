from dataclasses import dataclass

import pytest

from wyps._events import store
from wyps._events.event import Event, Head, NewEvent
from wyps._services.core.streams import StreamKind, UnknownEvent


@dataclass(frozen=True)
class Waited:
    milliseconds: int
    why: str


@dataclass(frozen=True)
class Left:
    pass


def in_milliseconds(body):
    return {"milliseconds": 1000 * body["seconds"]}


def with_a_reason(body):
    return body | {"why": "unknown"}


WAITS = StreamKind(
    "wait",
    {"waited": Waited, "left": Left},
    lambda id, fact, time: (fact,),
    lambda state, fact, time: (*state, fact),
    upgrades={"waited": [in_milliseconds, with_a_reason]},
)
OF_EACH_FORMAT = [
    NewEvent("waited", 1, {"seconds": 2}),
    NewEvent("waited", 2, {"milliseconds": 5}),
    NewEvent("waited", 3, {"milliseconds": 7, "why": "rain"}),
]


def test_each_type_is_written_in_its_own_latest_format():
    assert WAITS.new_event(Waited(7, "rain")) == OF_EACH_FORMAT[2]
    assert WAITS.new_event(Left()).format == 1


def test_old_formats_are_upgraded_on_reading_and_stay_as_they_were_stored(connection):
    stored = store.append(connection, 0, {Head("wait/a"): OF_EACH_FORMAT})
    replayed = WAITS.load(connection, "a")
    assert replayed.state == (Waited(2000, "unknown"), Waited(5, "unknown"), Waited(7, "rain"))
    assert list(store.read(connection, Head("wait/a"))) == stored


def test_an_altered_event_is_refused_before_it_is_upgraded(connection):
    store.append(connection, 0, {Head("wait/b"): OF_EACH_FORMAT})
    connection.execute("ALTER TABLE events DISABLE TRIGGER USER")
    connection.execute("UPDATE events SET canonical = replace(canonical, '\"seconds', '\"hours')")
    with pytest.raises(store.BrokenChain, match="event 1 of wait/b"):
        WAITS.load(connection, "b")


@pytest.mark.parametrize(("type", "format"), [("waited", 4), ("waited", 0), ("left", 2), ("x", 1)])
def test_a_format_from_a_later_release_is_named(type, format):
    with pytest.raises(UnknownEvent, match=f"a {type} in format {format}"):
        WAITS.fact(Event.after(Head("wait/c"), NewEvent(type, format, {}), 0))
