"""How a league director's acts read in the public log."""

from typing import assert_never

from wyps._services.competitions.acts import Entry, changed_terms, named_directors
from wyps._services.competitions.leagues import events
from wyps._services.competitions.leagues.state import League


def entry(before: League | None, fact: events.LeagueFact) -> Entry:
    if before is None:
        return Entry("created the league")
    match fact:
        case events.LeagueTermsChanged():
            return Entry(changed_terms(before.terms, fact.terms))
        case events.LeagueDirectorsNamed():
            return Entry(*named_directors(fact.co_directors))
        case events.MemberJoined():
            return Entry(f"entered {{}}, seeded at {fact.rating}", (fact.player,))
        case events.MemberLeft():
            division = before.division_of(fact.player) if before.status == "playing" else None
            own_game = bool(division and set(division.players) & set(before.directors))
            return Entry("removed {}", (fact.player,), {"own_game": own_game})
        case events.SeededByHand():
            order = ", ".join(["{}"] * len(fact.players)) or "by rating"
            return Entry(f"seeded the first season: {order}", fact.players)
        case events.StartOrdered():
            return Entry(f"started season {len(before.seasons) + 1}")
        case events.LeagueEnded():
            return Entry(f"{fact.status} the league")
        case (
            events.LeagueCreated()
            | events.MemberConfirmed()
            | events.SeasonStarted()
            | events.SeasonEnded()
        ):
            raise ValueError(f"{type(fact).__name__} is no act of a director in a league")
        case _:
            assert_never(fact)
