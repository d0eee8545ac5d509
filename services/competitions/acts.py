"""A director's act: who did it and why. Each competition keeps a public log of them."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NotRequired, TypedDict

from wyps._events.connection import Connection
from wyps._events.event import Event
from wyps._services.competitions.changes import Change, ChangeView
from wyps._services.competitions.labels import label_of
from wyps._services.core import texts
from wyps._services.core.act import Act as Act
from wyps._services.core.paging import Page, PageFilter, page_of, read_cursor
from wyps._services.core.streams import Fact, State, StreamKind
from wyps._services.players import queries as players


class Involvement(TypedDict):
    game: NotRequired[str | None]
    # In a series' log, whose query adds the name.
    tournament: NotRequired[str]
    tournament_name: NotRequired[str]
    own_game: bool  # Whether the act touches a game that a director plays.


@dataclass(frozen=True)
class Entry:
    """`what` has a `{}` for each of `players`, and is never made from anything a user typed."""

    what: str
    players: tuple[str, ...] = ()
    more: Involvement = field(default_factory=lambda: Involvement(own_game=False))
    changes: tuple[Change, ...] = ()


# It gets the state before the fact, or None before the first.
Describe = Callable[[State | None, Fact], Entry]


class LogLine(Involvement):
    version: int
    time: int
    type: str
    by: str
    as_moderator: bool
    what: str
    changes: list[ChangeView]
    reason: str | None


class LogFilter(PageFilter):
    order: NotRequired[Literal["oldest", "newest"]]
    game: NotRequired[str]
    version: NotRequired[int]


def changed_terms(before: object, after: object) -> str:
    old, new = vars(before), vars(after)
    return "changed " + ", ".join(f"“{label_of(term)}”" for term in new if new[term] != old[term])


def named_directors(named: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
    return f"named as co-directors: {', '.join(['{}'] * len(named)) or 'nobody'}", named


def public_log(
    connection: Connection,
    kind: StreamKind[State, Fact],
    id: str,
    describe: Describe[State, Fact],
    wanted: LogFilter,
) -> Page[LogLine]:
    """The acts in a stream, by default oldest first."""
    (after,) = read_cursor(wanted["after"], tuple[int]) if "after" in wanted else (None,)
    backwards = wanted.get("order") == "newest"
    found = deque[tuple[Event, Act, Entry]](maxlen=wanted["limit"] + 1)
    before = None
    for event, fact, replayed in kind.steps(connection, id):
        is_beyond = after is None or (event.version < after if backwards else event.version > after)
        is_wanted = is_beyond and wanted.get("game") in (None, getattr(fact, "game", None))
        is_wanted = is_wanted and wanted.get("version") in (None, event.version)
        if (act := getattr(fact, "act", None)) and is_wanted:
            found.append((event, act, describe(before, fact)))
            if len(found) > wanted["limit"] and not backwards:
                break
        before = replayed.state
    if before is None:
        raise kind.missing(id)
    if backwards:
        found.reverse()
    mentioned = (player for _, act, entry in found for player in (act.by, *entry.players))
    values = [value for *_, entry in found for c in entry.changes for value in (c.old, c.new)]
    names = players.names_of(connection, [*mentioned, *(p for v in values for p in v.players)])
    written = texts.read(connection, [act.reason for _, act, _ in found] + [v.text for v in values])

    def text_of(digest: str) -> str:
        return written.get(digest, "")

    def line(event: Event, act: Act, entry: Entry) -> LogLine:
        return {
            "version": event.version,
            "time": event.time,
            "type": event.type,
            "by": names[act.by],
            "as_moderator": act.as_moderator,
            "what": entry.what.format(*(names[player] for player in entry.players)),
            "changes": [change.view(names.__getitem__, text_of) for change in entry.changes],
            "reason": written.get(act.reason or ""),
            **entry.more,
        }

    return page_of([(line(*row), row[0].version) for row in found], wanted["limit"])
