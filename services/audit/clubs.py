"""Judging a club's events again: each must be what the rules give for its author's request."""

from collections.abc import Iterable
from typing import assert_never

from wyps._events.event import Event
from wyps._services.audit.chains import in_time_order
from wyps._services.audit.findings import blaming, require
from wyps._services.clubs import decide, events
from wyps._services.clubs.events import ClubFact
from wyps._services.clubs.state import CLUBS, Club
from wyps._services.core.streams import Replayed


def judged(stream: Iterable[Event]) -> Replayed[Club]:
    found: Replayed[Club] | None = None
    for event in in_time_order(stream):
        with blaming(event):
            fact = CLUBS.fact(event)
            if found is None:
                club = CLUBS.begin(CLUBS.id_of(event.stream), fact, event.time)
            else:
                if act := getattr(fact, "act", None):
                    is_officer = act.by in found.state.officers
                    require(is_officer or act.as_moderator, "its author is no officer")
                require(_due(found.state, fact) == [fact], "the club's rules do not give it")
                club = CLUBS.evolve(found.state, fact, event.time)
            found = Replayed(event.head, club)
    assert found is not None
    return found


def _due(club: Club, fact: ClubFact) -> list[ClubFact]:
    match fact:
        case events.ClubTermsChanged():
            return decide.change_terms(club, fact.act, fact.terms)
        case events.MembershipAsked():
            return decide.join(club, fact.player)
        case events.MemberInvited():
            return decide.invite(club, fact.act, fact.player)
        case events.MemberAdmitted():
            if fact.act is None:
                # No event holds the link's secret, so its use is taken on trust.
                return decide.join(club, fact.player, has_link=fact.way == "link")
            return decide.enrol(club, fact.act, [fact.player], own=[fact.player])
        case events.PlayerParted():
            if fact.act is None:
                return decide.leave(club, fact.player)
            put_out = decide.refuse if fact.cause == "refused" else decide.remove
            return put_out(club, fact.act, fact.player)
        case events.OfficerNamed():
            return decide.name_officer(club, fact.act, fact.player)
        case events.OfficerUnnamed():
            return decide.unname_officer(club, fact.act, fact.player)
        case events.OfficerSucceeded():
            # Whose account is unclaimed or sanctioned is in no event either.
            return decide.leave_for_good(club, fact.player, set(club.active()) - {fact.successor})
        case events.ClubClosed():
            return decide.close(club, fact.act)
        case events.ClubReopened():
            return decide.reopen(club, fact.act)
        case events.ClubCreated():
            return []
        case _:
            assert_never(fact)
