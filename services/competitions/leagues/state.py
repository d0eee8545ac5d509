"""A league as its events leave it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar, assert_never

from wyps._services.competitions.entry.events import Invitation, InvitationSet
from wyps._services.competitions.entry.terms import differing
from wyps._services.competitions.hosting.officers import OfficersSet, in_charge
from wyps._services.competitions.leagues import events
from wyps._services.competitions.leagues.events import Division, LeagueTerms, LeavingCause
from wyps._services.competitions.teams import state as team_state
from wyps._services.competitions.teams.events import TeamFact
from wyps._services.core.refusals import StateConflict
from wyps._services.core.streams import StreamKind, UnknownEvent

Status = Literal["open", "playing", "between-seasons", "finished", "cancelled"]
Value = TypeVar("Value")

_WEEK = 7 * 86_400_000


@dataclass(frozen=True)
class Season:
    divisions: tuple[Division, ...]
    started_at: int
    # Those that it is played by, with its dates as they were last set.
    terms: LeagueTerms
    # The deadline and the date of the last round, as its start gave them.
    planned_deadline: int
    planned_last_round: int
    ended_at: int | None = None

    @property
    def deadline(self) -> int:
        return self.deadline_for(self.terms.round_starts)

    def deadline_for(self, round_starts: tuple[int | None, ...]) -> int:
        """A postponed round keeps a week to be played in, or what the last round was to have."""
        room = min(_WEEK, self.planned_deadline - self.planned_last_round)
        return max([self.planned_deadline, *(start + room for start in round_starts if start)])


@dataclass(frozen=True)
class League:
    id: str
    director: str
    terms: LeagueTerms
    created_at: int
    co_directors: tuple[str, ...] = ()
    status: Status = "open"
    cause: str | None = None
    cause_text: str | None = None
    # Each member's rating for seeding, in the order of joining.
    members: Mapping[str, int] = field(default_factory=dict)
    # The ratings of those whose entry awaits approval.
    pending: Mapping[str, int] = field(default_factory=dict)
    former: Mapping[str, LeavingCause] = field(default_factory=dict)
    invitations: Mapping[str, Invitation] = field(default_factory=dict)
    # Those who have confirmed or joined since the latest season started.
    confirmed: frozenset[str] = frozenset()
    by_hand: tuple[str, ...] = ()
    is_start_ordered: bool = False
    teams: team_state.Teams = field(default_factory=team_state.Teams)
    seasons: tuple[Season, ...] = ()
    # The terms that a director last changed, so that only those are passed on to the divisions.
    last_changed: frozenset[str] = frozenset()
    officers: tuple[str, ...] = ()

    @property
    def directors(self) -> tuple[str, ...]:
        return (*in_charge(self.director, self.officers), *self.co_directors)

    @property
    def is_over(self) -> bool:
        return self.status in ("finished", "cancelled")

    @property
    def is_final(self) -> bool:
        """A league's results are those of its divisions."""
        return False

    @property
    def divisions(self) -> tuple[Division, ...]:
        return self.seasons[-1].divisions if self.seasons else ()

    def require_not_over(self) -> None:
        if self.is_over:
            raise StateConflict(f"the league is {self.status}")

    def active(self) -> list[str]:
        return list(self.members)

    def was_removed(self, player: str) -> bool:
        return self.former.get(player) == "removed"

    def everyone(self) -> list[str]:
        return [*self.members, *self.pending, *self.former]

    def division_of(self, player: str) -> Division | None:
        return next((division for division in self.divisions if player in division.players), None)


def begin(id: str, fact: events.LeagueFact, time: int) -> League:
    if not isinstance(fact, events.LeagueCreated):
        raise UnknownEvent(f"league {id} does not begin with its creation")
    return League(id, fact.act.by, fact.terms, time)


def evolve(league: League, fact: events.LeagueFact, time: int) -> League:
    match fact:
        case events.LeagueTermsChanged():
            return _with_terms(league, fact.terms)
        case events.LeagueDirectorsNamed():
            return replace(league, co_directors=fact.co_directors)
        case OfficersSet():
            others = fact.others_among(league.co_directors)
            return replace(league, officers=fact.officers, co_directors=others)
        case InvitationSet():
            return replace(league, invitations={**league.invitations, fact.player: fact.invitation})
        case events.MemberJoined(pending=True):
            pending = {**league.pending, fact.player: fact.rating}
            return replace(league, pending=pending, former=_without(league.former, fact.player))
        case events.MemberJoined():
            return replace(
                league,
                members={**league.members, fact.player: fact.rating},
                pending=_without(league.pending, fact.player),
                former=_without(league.former, fact.player),
                confirmed=league.confirmed | {fact.player},
            )
        case events.MemberConfirmed():
            return replace(league, confirmed=league.confirmed | {fact.player})
        case events.MemberLeft():
            return replace(
                league,
                members=_without(league.members, fact.player),
                pending=_without(league.pending, fact.player),
                former={**league.former, fact.player: fact.cause},
            )
        case events.SeededByHand():
            return replace(league, by_hand=fact.players)
        case events.StartOrdered():
            return replace(league, is_start_ordered=True)
        case events.SeasonStarted():
            terms = replace(league.terms, round_starts=fact.round_starts)
            last_round = max([time, *filter(None, fact.round_starts)])
            season = Season(fact.divisions, time, terms, fact.deadline, last_round)
            return replace(
                league,
                terms=terms,
                status="playing",
                seasons=(*league.seasons, season),
                confirmed=frozenset(),
                is_start_ordered=False,
            )
        case events.SeasonEnded():
            seasons = (*league.seasons[:-1], replace(league.seasons[-1], ended_at=time))
            terms = replace(league.terms, round_starts=())
            return replace(league, status="between-seasons", seasons=seasons, terms=terms)
        case events.LeagueEnded():
            text = fact.act.reason if fact.act else None
            return replace(league, status=fact.status, cause=fact.cause, cause_text=text)
        case TeamFact():
            return replace(league, teams=team_state.evolve(league.teams, fact))
        case events.LeagueCreated():
            raise UnknownEvent(f"league {league.id} is created twice")
        case _:
            assert_never(fact)


def _with_terms(league: League, terms: LeagueTerms) -> League:
    seasons = league.seasons
    if league.status == "playing":
        played_by = replace(seasons[-1].terms, round_starts=terms.round_starts)
        seasons = (*seasons[:-1], replace(seasons[-1], terms=played_by))
    changed = frozenset(differing(league.terms, terms))
    return replace(league, terms=terms, seasons=seasons, last_changed=changed)


def _without(by_player: Mapping[str, Value], player: str) -> dict[str, Value]:
    return {other: value for other, value in by_player.items() if other != player}


LEAGUES: StreamKind[League, events.LeagueFact] = StreamKind("league", events.FACTS, begin, evolve)
