"""A stream as a record gives it: its hash chain, and the head that was signed."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from wyps._events.event import Event, Head, canonical
from wyps._events.store import BrokenChain
from wyps._services.audit.findings import BadEvent, Fault

_END_OF_TIME = 253_402_300_800_000


def events_of(log: Mapping[str, Any]) -> Iterator[Event]:
    """Lazily, so that a reader who judges each event meets the first fault of any kind first."""
    stream, listed = log.get("stream"), log.get("events")
    if not isinstance(stream, str) or not isinstance(listed, list):
        raise Fault("the record does not name one stream and one list of its events")
    head = Head(stream)
    for fields in listed:
        event = event_after(head, fields)
        yield event
        head = event.head
    if not listed:
        raise BadEvent(stream, 1, "is missing")


def event_after(head: Head, fields: object) -> Event:
    def bad(reason: str) -> BadEvent:
        return BadEvent(head.stream, head.version + 1, reason)

    if not isinstance(fields, dict):
        raise bad("is not an event")
    try:
        event = Event.from_bytes(canonical({k: v for k, v in fields.items() if k != "hash"}))
    except (ValueError, RecursionError) as error:
        raise bad(
            "has been changed: a field is missing, doubled, added or of a wrong kind"
        ) from error
    if event.hash != fields.get("hash"):
        raise bad("has been changed: it does not match its hash")
    if event.stream != head.stream:
        raise bad(f"belongs to another stream, {event.stream}")
    if event.version != head.version + 1:
        found = "comes again" if 0 < event.version <= head.version else "stands"
        raise bad(f"is missing or out of order: event {event.version} {found} in its place")
    if event.previous != head.hash and head.version:
        reason = f"has been replaced: it is not the one that event {event.version} follows"
        raise BadEvent(head.stream, head.version, reason)
    if event.previous != head.hash:
        raise bad("claims to follow another, though it is the first")
    return event


def check_head(log: Mapping[str, Any]) -> None:
    """For a log whose chain holds."""
    stream, events, signed = log["stream"], log["events"], log.get("head")
    version = signed.get("version") if isinstance(signed, dict) else None
    if not isinstance(signed, dict) or not isinstance(version, int) or version < 1:
        raise Fault(f"the record does not say where {stream} ends")
    if version > len(events):
        reason = f"is missing: the record's head is at event {version}"
        raise BadEvent(stream, len(events) + 1, reason)
    if events[version - 1]["hash"] != signed.get("hash"):
        reason = "is not the record's head: it or an earlier one was changed, and hashed again"
        raise BadEvent(stream, version, reason)
    if version < len(events):
        reason = f"has been added: the record's head is at event {version}"
        raise BadEvent(stream, version + 1, reason)


def in_time_order(events: Iterable[Event]) -> Iterator[Event]:
    time = 0
    for event in events:
        if not time <= event.time < _END_OF_TIME:
            raise BadEvent(event.stream, event.version, "is dated impossibly, or before the last")
        time = event.time
        yield event


def until_broken(events: Iterable[Event]) -> tuple[list[Event], Exception | None]:
    """The events that can be read, and what stopped the reading."""
    intact: list[Event] = []
    try:
        for event in events:
            intact.append(event)
    except (Fault, BrokenChain) as error:
        return intact, error
    return intact, None
