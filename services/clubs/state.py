"""A club as its events leave it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, assert_never

from wyps._services.clubs import events
from wyps._services.clubs.events import ClubFact, ClubTerms, Parting
from wyps._services.core.refusals import NotAllowed, StateConflict
from wyps._services.core.streams import StreamKind, UnknownEvent

Status = Literal["open", "closed"]
Standing = Literal["member", "asked", "invited"] | Parting


@dataclass(frozen=True)
class Person:
    standing: Standing
    since: int


@dataclass(frozen=True)
class Club:
    id: str
    founder: str
    # Who answers for its name and description, having written them last.
    director: str
    terms: ClubTerms
    created_at: int
    # Never empty.
    officers: tuple[str, ...]
    # Everyone who has ever joined, asked or been invited, in the order of their `since`.
    people: Mapping[str, Person]
    status: Status = "open"

    @property
    def directors(self) -> tuple[str, ...]:
        """The officers, under the name by which announcements and rosters ask a competition."""
        return self.officers

    def standing_of(self, player: str) -> Standing | None:
        return self.people[player].standing if player in self.people else None

    def has_member(self, player: str) -> bool:
        return self.standing_of(player) == "member"

    def those(self, standing: Standing) -> list[str]:
        return [player for player, person in self.people.items() if person.standing == standing]

    def active(self) -> list[str]:
        """The members, the longest-standing first."""
        return self.those("member")

    def everyone(self) -> list[str]:
        return list(self.people)

    def require_officer(self, player: str) -> None:
        if player not in self.officers:
            raise NotAllowed("only an officer of the club can do that")

    def require_open(self) -> None:
        if self.status == "closed":
            raise StateConflict("the club is closed")


def begin(id: str, fact: ClubFact, time: int) -> Club:
    if not isinstance(fact, events.ClubCreated):
        raise UnknownEvent(f"club {id} does not begin with its creation")
    founder = fact.act.by
    return Club(
        id, founder, founder, fact.terms, time, (founder,), {founder: Person("member", time)}
    )


def evolve(club: Club, fact: ClubFact, time: int) -> Club:
    match fact:
        case events.ClubTermsChanged():
            return replace(club, terms=fact.terms, director=fact.act.by)
        case events.MembershipAsked():
            return _with(club, fact.player, Person("asked", time))
        case events.MemberInvited():
            return _with(club, fact.player, Person("invited", time))
        case events.MemberAdmitted():
            return _with(club, fact.player, Person("member", time))
        case events.PlayerParted():
            return _with(_out_of_office(club, fact.player), fact.player, Person(fact.cause, time))
        case events.OfficerNamed():
            return replace(club, officers=(*club.officers, fact.player))
        case events.OfficerUnnamed():
            return _out_of_office(club, fact.player)
        case events.OfficerSucceeded(successor=str(successor)):
            return _with(replace(club, officers=(successor,)), fact.player, Person("left", time))
        case events.OfficerSucceeded() | events.ClubClosed():
            return replace(club, status="closed")
        case events.ClubReopened():
            return replace(club, status="open")
        case events.ClubCreated():
            raise UnknownEvent(f"club {club.id} is created twice")
        case _:
            assert_never(fact)


def _with(club: Club, player: str, person: Person) -> Club:
    people = dict(club.people)
    people.pop(player, None)
    people[player] = person
    return replace(club, people=people)


def _out_of_office(club: Club, player: str) -> Club:
    return replace(club, officers=tuple(officer for officer in club.officers if officer != player))


CLUBS: StreamKind[Club, ClubFact] = StreamKind("club", events.FACTS, begin, evolve)
