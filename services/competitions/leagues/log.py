"""How a league director's acts read in the public log."""

from typing import assert_never

from wyps._services.competitions.acts import Entry, changed_terms, named_directors
from wyps._services.competitions.changes import (
    change_of,
    change_of_players,
    changes_of_terms,
)
from wyps._services.competitions.entry import log as entry_log
from wyps._services.competitions.entry.events import InvitationSet
from wyps._services.competitions.hosting.officers import OfficersSet
from wyps._services.competitions.leagues import events
from wyps._services.competitions.leagues.state import League
from wyps._services.competitions.teams import log as team_log
from wyps._services.competitions.teams.events import TeamFact


def entry(before: League | None, fact: events.LeagueFact) -> Entry:
    if before is None:
        return Entry("created the league")
    match fact:
        case events.LeagueTermsChanged():
            changes = changes_of_terms(before.terms, fact.terms)
            if before.status == "playing":
                season = before.seasons[-1]
                deadline = season.deadline_for(fact.terms.round_starts)
                changes += change_of("deadline", season.deadline, deadline)
            return Entry(changed_terms(before.terms, fact.terms), changes=changes)
        case events.LeagueDirectorsNamed():
            changes = change_of_players("co_directors", before.co_directors, fact.co_directors)
            return Entry(*named_directors(fact.co_directors), changes=changes)
        case events.MemberJoined():
            changes = change_of(
                "seeded_at", before.members.get(fact.player, fact.rating), fact.rating
            )
            if fact.player in before.pending:
                changes = change_of("entry", "pending", "entered")
            return Entry(
                entry_log.entered(before.terms, fact.rating), (fact.player,), changes=changes
            )
        case InvitationSet():
            return Entry(entry_log.invitation(before.terms, fact), (fact.player,))
        case events.MemberLeft():
            division = before.division_of(fact.player) if before.status == "playing" else None
            own_game = bool(division and set(division.players) & set(before.directors))
            was = "pending" if fact.player in before.pending else "entered"
            changes = change_of("entry", before.former.get(fact.player, was), fact.cause)
            return Entry("removed {}", (fact.player,), {"own_game": own_game}, changes)
        case events.SeededByHand():
            order = ", ".join(["{}"] * len(fact.players)) or "by rating"
            changes = change_of_players("seeding", before.by_hand, fact.players, "by rating")
            return Entry(f"seeded the first season: {order}", fact.players, changes=changes)
        case TeamFact():
            return team_log.entry(before.teams, before.directors, fact)
        case events.StartOrdered():
            return Entry(f"started season {len(before.seasons) + 1}")
        case events.LeagueEnded():
            return Entry(f"{fact.status} the league")
        case (
            events.LeagueCreated()
            | OfficersSet()
            | events.MemberConfirmed()
            | events.SeasonStarted()
            | events.SeasonEnded()
        ):
            raise ValueError(f"{type(fact).__name__} is no act of a director in a league")
        case _:
            assert_never(fact)
