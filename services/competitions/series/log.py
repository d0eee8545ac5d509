"""How the acts in a series read in the public log."""

from typing import assert_never

from wyps._services.competitions.acts import Entry, Involvement, changed_terms, named_directors
from wyps._services.competitions.changes import change_of, change_of_players, changes_of_terms
from wyps._services.competitions.hosting.officers import OfficersSet
from wyps._services.competitions.series import events
from wyps._services.competitions.series.state import Series


def entry(before: Series | None, fact: events.SeriesFact) -> Entry:
    if before is None:
        return Entry("created the series")
    match fact:
        case events.SeriesTermsChanged():
            changes = changes_of_terms(before.terms, fact.terms)
            return Entry(changed_terms(before.terms, fact.terms), changes=changes)
        case events.SeriesDirectorsNamed():
            changes = change_of_players("co_directors", before.co_directors, fact.co_directors)
            return Entry(*named_directors(fact.co_directors), changes=changes)
        case events.TournamentAdded() if fact.tournament in before.legs:
            changes = change_of("weight", before.legs[fact.tournament].weight, fact.weight)
            return Entry("reweighted a tournament", (), _about(fact.tournament), changes)
        case events.TournamentAdded():
            weighted = f", with its points times {fact.weight}" if fact.weight > 1 else ""
            return Entry(f"added a tournament{weighted}", (), _about(fact.tournament))
        case events.TournamentTakenOut():
            return Entry("took out a tournament", (), _about(fact.tournament))
        case events.FollowingSet():
            what = "began" if fact.following else "ceased"
            return Entry(f"{what} to follow a recurring tournament", (), _about(fact.tournament))
        case events.EndorsementSet():
            what = "endorsed" if fact.endorsed else "ceased to endorse"
            return Entry(f"{what} the series for a tournament", (), _about(fact.tournament))
        case events.PlayerLeftOut():
            what = "left {} out of the table" if fact.left_out else "put {} back in the table"
            return Entry(what, (fact.player,))
        case events.SeriesEnded():
            return Entry(f"{fact.status} the series")
        case events.SeriesReopened():
            return Entry("reopened the series")
        case (
            events.SeriesCreated()
            | OfficersSet()
            | events.EditionAdded()
            | events.TournamentCounted()
        ):
            raise ValueError(f"{type(fact).__name__} is no act of a director in a series")
        case _:
            assert_never(fact)


def _about(tournament: str) -> Involvement:
    return Involvement(tournament=tournament, own_game=False)
