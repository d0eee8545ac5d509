"""How each act of a club's officers reads in its public log."""

from typing import assert_never

from wyps._services.clubs import events
from wyps._services.clubs.state import Club
from wyps._services.competitions.acts import Entry, changed_terms
from wyps._services.competitions.changes import changes_of_terms


def entry(before: Club | None, fact: events.ClubFact) -> Entry:
    if before is None:
        return Entry("founded the club")
    match fact:
        case events.ClubTermsChanged():
            changes = changes_of_terms(before.terms, fact.terms)
            return Entry(changed_terms(before.terms, fact.terms), changes=changes)
        case events.MemberInvited():
            return Entry("invited {}", (fact.player,))
        case events.MemberAdmitted():
            what = "enrolled {} by roster" if fact.way == "roster" else "admitted {}"
            return Entry(what, (fact.player,))
        case events.PlayerParted(cause="refused"):
            has_asked = before.standing_of(fact.player) == "asked"
            what = "refused the request of {}" if has_asked else "took back the invitation of {}"
            return Entry(what, (fact.player,))
        case events.PlayerParted():
            return Entry("removed {}", (fact.player,))
        case events.OfficerNamed():
            return Entry("named {} an officer", (fact.player,))
        case events.OfficerUnnamed():
            if fact.player == fact.act.by:
                return Entry("stepped down as an officer")
            return Entry("ended the office of {}", (fact.player,))
        case events.ClubClosed():
            return Entry("closed the club")
        case events.ClubReopened():
            return Entry("opened the club again")
        case events.ClubCreated() | events.MembershipAsked() | events.OfficerSucceeded():
            raise ValueError(f"{type(fact).__name__} is no act of a club's officer")
        case _:
            assert_never(fact)
