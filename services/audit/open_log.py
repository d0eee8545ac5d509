"""What anyone may read of the log: every stream, and the server's signed word on what it holds."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import NotRequired, TypedDict

from wyps._events import store
from wyps._events.connection import Connection, now
from wyps._events.event import Event
from wyps._events.signing import Signer
from wyps._services.audit import checkpoints
from wyps._services.audit.checkpoints import Checkpoint
from wyps._services.core.decoding import MIB
from wyps._services.core.paging import Page, PageFilter, page_of, read_cursor
from wyps._services.core.projection import Document
from wyps._services.core.refusals import Invalid, NotFound, StateConflict

STREAM_PATTERN = r"[a-z-]{1,30}(?:/[A-Za-z0-9_-]{1,40}){1,3}"
LAST_VERSION = 999_999_999
# Of one request for many streams.
MOST_STREAMS, MOST_EVENTS, MOST_BYTES = 100, 5_000, 4 * MIB

# The first and last version that is wanted of each stream.
Spans = Mapping[str, tuple[int, int]]


class StreamFilter(PageFilter):
    start: int


class Question(TypedDict):
    checkpoint: NotRequired[int]
    stream: NotRequired[str]
    version: int


def stream_page(connection: Connection, stream: str, wanted: StreamFilter) -> Page[Document]:
    start = wanted["start"]
    if "after" in wanted:
        start = read_cursor(wanted["after"], tuple[int])[0] + 1
        if not 1 <= start <= LAST_VERSION:
            raise Invalid("after: this is not the `next` of an earlier page")
    try:
        events = list(islice(store.read_from(connection, stream, start), wanted["limit"] + 1))
    except store.BrokenChain as error:
        raise StateConflict(f"the stored history is damaged: {error}") from error
    if not (events or store.versions(connection, [stream])[stream]):
        raise NotFound("there is no such stream")
    return page_of([(event.to_json(), event.version) for event in events], wanted["limit"])


def event_lines(connection: Connection, spans: Spans) -> bytes:
    texts = store.texts_in(connection, spans, MOST_EVENTS, MOST_BYTES)
    return "".join(f"{text}\n" for text in texts).encode()


def heads(connection: Connection, spans: Spans) -> dict[str, str | None]:
    """The hash of the last event of each span, if all its events are there and make a chain."""
    if sum(last - first + 1 for first, last in spans.values()) > MOST_EVENTS:
        raise Invalid(f"of: at most {MOST_EVENTS:,} events can be read at once")
    found = {}
    for stream, (first, last) in spans.items():
        event = _last_intact(store.read_from(connection, stream, first), last - first + 1)
        found[stream] = event.hash if event and event.version == last else None
    return found


def _last_intact(events: Iterator[Event], most: int) -> Event | None:
    last = None
    with suppress(store.BrokenChain):
        for event in islice(events, most):
            last = event
    return last


def statement(connection: Connection, signer: Signer, question: Question) -> Document:
    """If it contradicts a checkpoint, the two together prove that history was changed."""
    with store.snapshot(connection):
        restore = max(checkpoints.restore_notices(connection), default=None)
        notice = checkpoints.stored(connection, restore) if restore else None
        fields: Document = {
            "time": now(connection),
            "restore": restore,
            "restored_at": notice and Checkpoint.from_note(notice).time,
        }
        if number := question.get("checkpoint"):
            note = checkpoints.stored(connection, number)
            fields |= {"checkpoint": number, "checkpoint_hash": note and checkpoints.hash_of(note)}
        if stream := question.get("stream"):
            last = _last_intact(store.read_from(connection, stream, 1), question["version"])
            fields |= {"stream": stream, "version": question["version"]}
            fields |= {"intact": last.version if last else 0, "hash": last and last.hash}
    return signer.sign("statement", fields)
