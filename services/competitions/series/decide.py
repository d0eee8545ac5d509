"""What directors may do with a series, and what it does by itself. Pure."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from wyps._services.competitions.acts import Act
from wyps._services.competitions.competition import co_directors
from wyps._services.competitions.entry.terms import only_present_it
from wyps._services.competitions.series import events
from wyps._services.competitions.series.events import Outcome, SeriesFact, SeriesTerms, Source
from wyps._services.competitions.series.state import Series
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.core.refusals import Invalid, NotAllowed, StateConflict

# Two years of a weekly tournament.
MOST_TOURNAMENTS = 120
MOST_LEFT_OUT = 200
HEAVIEST = 10


def create(director: str, asked: Mapping[str, Any]) -> SeriesFact:
    given = {term: value for term, value in asked.items() if value is not None}
    return events.SeriesCreated(checked(SeriesTerms(**given)), Act(director))


def checked(terms: SeriesTerms) -> SeriesTerms:
    if not terms.points or not terms.points[0]:
        raise Invalid("points: the first place must be worth something")
    if any(better < worse for better, worse in pairwise(terms.points)):
        raise Invalid("points: a place cannot be worth more than the one above it")
    if not 0 <= terms.further_points <= terms.points[-1]:
        raise Invalid(f"further_points: at most {terms.points[-1]}, which the place above gets")
    if terms.best is not None and terms.best < 1:
        raise Invalid("best: at least one result must count")
    return terms


def change_terms(series: Series, act: Act, changes: Mapping[str, Any]) -> list[SeriesFact]:
    """A term that is None goes back to its default."""
    usual = vars(SeriesTerms(series.terms.name))
    given = {term: usual[term] if value is None else value for term, value in changes.items()}
    if (terms := checked(replace(series.terms, **given))) == series.terms:
        return []
    require_open_to(series, terms)
    return [events.SeriesTermsChanged(terms, act)]


def require_open_to(series: Series, terms: SeriesTerms) -> None:
    changed = [term for term, value in vars(terms).items() if value != getattr(series.terms, term)]
    if "club" in changed:
        raise Invalid("club: a series stays with the club that created it")
    if not only_present_it(changed):
        series.require_not_over()


def name_directors(series: Series, act: Act, players: Sequence[str]) -> list[SeriesFact]:
    named = co_directors(series, act, players)
    return [] if named == series.co_directors else [events.SeriesDirectorsNamed(named, act)]


def add(
    series: Series,
    act: Act,
    tournament: Tournament,
    *,
    directs_it: bool,
    weight: int | None = None,
    follow: bool = False,
) -> list[SeriesFact]:
    """Whoever directs the tournament too endorses the series by adding it."""
    series.require_not_over()
    id, leg = tournament.id, series.legs.get(tournament.id)
    facts: list[SeriesFact] = []
    if leg is None:
        require_room(series)
        if tournament.terms.boards:
            raise Invalid("tournament: that one ranks teams, and a series counts players' places")
        if tournament.terms.unlisted and not directs_it:
            raise NotAllowed("that tournament is unlisted, so only its directors can add it")
        if tournament.status == "cancelled" and not follow:
            raise StateConflict("that tournament was cancelled, so it has no places")
    if leg is None or weight not in (None, leg.weight):
        facts.append(events.TournamentAdded(id, weight or 1, act))
    if leg is None and directs_it:
        facts.append(events.EndorsementSet(id, True, act))
    if follow and id not in series.followed:
        if tournament.terms.repeat is None:
            raise Invalid("follow: that tournament does not recur")
        facts.append(events.FollowingSet(id, True, act))
    return facts


def require_room(series: Series) -> None:
    if len(series.legs) >= MOST_TOURNAMENTS:
        raise StateConflict(f"a series holds at most {MOST_TOURNAMENTS} tournaments")


def take_out(series: Series, act: Act, tournament: str) -> list[SeriesFact]:
    """Later editions still join, if it is followed."""
    if tournament in series.taken_out:
        return []
    series.leg(tournament)
    series.require_not_over()
    return [events.TournamentTakenOut(tournament, act)]


def stop_following(series: Series, act: Act, editions: Sequence[str]) -> list[SeriesFact]:
    """`editions` are of one recurring tournament. Those that have joined stay."""
    return [events.FollowingSet(id, False, act) for id in editions if id in series.followed]


def endorse(series: Series, act: Act, tournament: str, endorsed: bool) -> list[SeriesFact]:
    leg = series.followed.get(tournament) or series.leg(tournament)
    return [] if leg.endorsed == endorsed else [events.EndorsementSet(tournament, endorsed, act)]


def leave_out(series: Series, act: Act, player: str, left_out: bool) -> list[SeriesFact]:
    if (player in series.left_out) == left_out:
        return []
    series.require_not_over()
    if left_out and not any(
        player in level for leg in series.legs.values() for level in leg.outcome.places
    ):
        raise StateConflict("that player has no place in any tournament of this series")
    if left_out and len(series.left_out) >= MOST_LEFT_OUT:
        raise StateConflict(f"a series leaves out at most {MOST_LEFT_OUT} players")
    return [events.PlayerLeftOut(player, left_out, act)]


def finish(series: Series, act: Act) -> list[SeriesFact]:
    """Tournaments that have not started are taken out."""
    if series.status == "finished":
        return []
    series.require_not_over()
    statuses = {id: leg.outcome.status for id, leg in series.legs.items()}
    if "playing" in statuses.values():
        raise StateConflict("one of its tournaments is being played: wait, or take that out")
    if "finished" not in statuses.values():
        raise StateConflict("none of its tournaments has finished: cancel the series instead")
    unplayed = [events.TournamentTakenOut(id, act) for id in statuses if statuses[id] == "open"]
    return [*unplayed, events.SeriesEnded("finished", act)]


def reopen(series: Series, act: Act) -> list[SeriesFact]:
    if series.status == "cancelled":
        raise StateConflict("the series is cancelled")
    return [events.SeriesReopened(act)] if series.is_over else []


def cancel(series: Series, act: Act) -> list[SeriesFact]:
    """Also once it has finished, which takes back its trophies."""
    return [] if series.status == "cancelled" else [events.SeriesEnded("cancelled", act)]


def count(
    series: Series, tournament: str, outcome: Outcome, sources: tuple[Source, ...]
) -> list[SeriesFact]:
    """Also once it has finished, so that its trophies follow a correction."""
    leg = series.leg(tournament)
    has_same_parts = [s.tournament for s in sources] == [s.tournament for s in leg.sources]
    if series.status == "cancelled" or (outcome == leg.outcome and has_same_parts):
        return []
    return [events.TournamentCounted(tournament, outcome, sources)]


def follow_on(series: Series, edition: Tournament) -> list[SeriesFact]:
    """An edition joins if the one before it is followed, and it starts by `until`."""
    previous = edition.recurrence.previous if edition.recurrence else None
    if series.is_over or previous is None or previous not in series.followed:
        return []
    is_late = (edition.terms.starts_at or 0) > (series.terms.until or float("inf"))
    is_full = len(series.legs) >= MOST_TOURNAMENTS and edition.id not in series.legs
    return [] if is_late or is_full else [events.EditionAdded(edition.id, previous)]


def due_at(series: Series) -> int | None:
    """It waits for every tournament in it, and one must have finished."""
    legs = series.legs.values()
    is_ready = all(leg.is_over for leg in legs) and any(leg.outcome.places for leg in legs)
    return series.closes_at if is_ready and not series.is_over else None


def advance(series: Series, now: int) -> list[SeriesFact]:
    due = due_at(series)
    return [events.SeriesEnded("finished")] if due is not None and due <= now else []
