"""A director's act: who did it and why. Tournaments and leagues keep a public log of them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from wyps._events.connection import Connection
from wyps._services.core import texts
from wyps._services.core.paging import Page, page_of, read_cursor
from wyps._services.core.projection import Document
from wyps._services.core.streams import Fact, State, StreamKind


@dataclass(frozen=True)
class Act:
    by: str
    reason: str | None = None  # The salted hash of the text.


@dataclass(frozen=True)
class Entry:
    """`what` has a `{}` for each of `players`, and is never made from anything a user typed."""

    what: str
    players: tuple[str, ...] = ()
    more: Mapping[str, object] = field(default_factory=dict)


def public_log(
    connection: Connection,
    kind: StreamKind[State, Fact],
    id: str,
    describe: Callable[[State | None, Fact], Entry],
    names_of: Callable[[Connection, Iterable[str]], Mapping[str, str]],
    query: Mapping[str, Any],
) -> Page:
    """The acts in a stream, oldest first. `describe` gets the state before each."""
    (after,) = read_cursor(query["after"], tuple[int]) if "after" in query else (0,)
    found: list[tuple[Document, Act, Entry]] = []
    before = None
    for event, fact, replayed in kind.steps(connection, id):
        if (act := getattr(fact, "act", None)) and event.version > after:
            shown = {"version": event.version, "time": event.time, "type": event.type}
            found.append((shown, act, describe(before, fact)))
            if len(found) > query["limit"]:
                break
        before = replayed.state
    if before is None:
        raise kind.missing(id)
    names = names_of(connection, (p for _, act, entry in found for p in (act.by, *entry.players)))
    reasons = texts.read(connection, (act.reason for _, act, _ in found))
    rows = []
    for shown, act, entry in found:
        what = entry.what.format(*(names[player] for player in entry.players))
        told = {"by": names[act.by], "what": what, "reason": reasons.get(act.reason or "")}
        rows.append((shown | told | {"own_game": False, **entry.more}, shown["version"]))
    return page_of(rows, query["limit"])
