"""Judging what a club's competition says of its club: from its record alone, and in an audit."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from wyps._events.event import Event
from wyps._services.audit.findings import blaming, require
from wyps._services.audit.source import Source
from wyps._services.clubs.state import CLUBS
from wyps._services.competitions.competition import Directed
from wyps._services.competitions.hosting.officers import OfficersSet
from wyps._services.competitions.hosting.rules import members_only
from wyps._services.competitions.leagues.events import MemberJoined
from wyps._services.competitions.tournaments.events import PlayerEntered
from wyps._services.core.streams import StreamKind
from wyps._services.players.names import is_house

# Two streams have no common order. An event is timed when its transaction begins, and that may
# then wait for a lock.
_SLACK_MS = 60_000
_FOR_EVER = 2**62


def judge_alone(before: Directed, fact: object, after: Directed) -> None:
    """What needs no other stream. `before.directors` then says who was entitled to act."""
    require(after.terms.club == before.terms.club, "a competition cannot change its club")
    if isinstance(fact, OfficersSet):
        require(before.terms.club, "no club hosts this competition")
        require(fact.officers, "a club always has an officer")
    elif before.terms.club and getattr(fact, "act", None):
        require(before.officers, "the club's officers are not recorded before this act")


class _Spans:
    """The periods in which each player was a member, or an officer."""

    def __init__(self) -> None:
        self._spans: dict[str, list[tuple[int, int]]] = defaultdict(list)

    def note(self, player: str, holds: bool, time: int) -> None:
        spans = self._spans[player]
        held = bool(spans) and spans[-1][1] == _FOR_EVER
        if holds and not held:
            spans.append((time, _FOR_EVER))
        elif held and not holds:
            spans[-1] = spans[-1][0], time

    def held(self, player: str, time: int) -> bool:
        return any(
            start - _SLACK_MS <= time <= end + _SLACK_MS for start, end in self._spans[player]
        )


class _ClubHistory:
    """Only replayed here: the club is judged as a stream of its own."""

    def __init__(self, events: Iterable[Event]) -> None:
        self.officers_at: dict[int, tuple[str, ...]] = {}
        self.office, self.membership = _Spans(), _Spans()
        for event, fact, club in CLUBS.replay(events):
            self.officers_at[event.version] = club.officers
            for player in {*club.officers, getattr(fact, "player", club.founder)}:
                self.office.note(player, player in club.officers, event.time)
                self.membership.note(player, club.has_member(player), event.time)


def hold_against_club(
    source: Source, kind: StreamKind[Any, Any], own: str, state: Directed
) -> None:
    """`own` is the competition's stream, already judged alone, which ends in this state."""
    if state.terms.club is None:
        return
    stream = CLUBS.stream(state.terms.club)
    club, before, copied = _ClubHistory(source.events(stream)), None, 0
    require(club.officers_at, f"it is hosted by {stream}, which is missing")
    for event, fact, after in kind.replay(source.events(own)):
        with blaming(event):
            if isinstance(fact, OfficersSet):
                are_right = club.officers_at.get(fact.club_version) == fact.officers
                require(are_right, f"{stream} had other officers at version {fact.club_version}")
                require(fact.club_version > copied, "it goes back to earlier officers")
                copied = fact.club_version
            act = getattr(fact, "act", None)
            if act and not act.as_moderator and (before is None or act.by in before.officers):
                require(
                    club.office.held(act.by, event.time), f"its author was no officer of {stream}"
                )
            if player := _must_be_member(before, fact, event.time):
                was_member = club.membership.held(player, event.time)
                require(was_member, f"that player was no member of {stream}")
        before = after


def _must_be_member(before: Any, fact: object, time: int) -> str | None:
    """One who enters for the first time, unless another competition has placed them here."""
    if not isinstance(fact, PlayerEntered | MemberJoined) or not members_only(before.terms):
        return None
    is_placed = fact.act is None and time == before.created_at
    is_exempt = is_placed or is_house(fact.player) or fact.player in before.everyone()
    return None if is_exempt else fact.player
