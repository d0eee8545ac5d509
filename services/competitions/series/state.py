"""A series as its events leave it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, assert_never

from wyps._services.competitions.hosting.officers import OfficersSet, in_charge
from wyps._services.competitions.series import events
from wyps._services.competitions.series.events import Outcome, SeriesTerms, Source
from wyps._services.core.refusals import NotFound, StateConflict
from wyps._services.core.streams import StreamKind, UnknownEvent

Status = Literal["playing", "finished", "cancelled"]


@dataclass(frozen=True)
class Leg:
    """A tournament in a series."""

    weight: int = 1
    endorsed: bool = False
    outcome: Outcome = field(default_factory=lambda: Outcome("open"))
    sources: tuple[Source, ...] = ()

    @property
    def is_over(self) -> bool:
        return self.outcome.status in ("finished", "cancelled")


@dataclass(frozen=True)
class Series:
    id: str
    director: str
    terms: SeriesTerms
    created_at: int
    co_directors: tuple[str, ...] = ()
    officers: tuple[str, ...] = ()
    status: Status = "playing"
    cause_text: str | None = None
    ended_at: int | None = None
    # When it is to finish by itself. An `until` that had passed when it was set finishes nothing.
    closes_at: int | None = None
    # By tournament, in the order of adding.
    legs: Mapping[str, Leg] = field(default_factory=dict)
    # The latest edition of each recurring tournament that is followed, with what the next one
    # inherits. It stays here if it is taken out of `legs`.
    followed: Mapping[str, Leg] = field(default_factory=dict)
    taken_out: frozenset[str] = frozenset()
    left_out: tuple[str, ...] = ()
    # By tournament, all that its counts have ever been read from, such as a cancelled playoff.
    ever_read: Mapping[str, frozenset[str]] = field(default_factory=dict)

    @property
    def directors(self) -> tuple[str, ...]:
        return (*in_charge(self.director, self.officers), *self.co_directors)

    @property
    def is_over(self) -> bool:
        return self.status != "playing"

    @property
    def is_final(self) -> bool:
        """Its results are those of its tournaments."""
        return False

    def require_not_over(self) -> None:
        if self.is_over:
            advice = ": reopen it first" if self.status == "finished" else ""
            raise StateConflict(f"the series is {self.status}{advice}")

    def leg(self, tournament: str) -> Leg:
        if tournament not in self.legs:
            raise NotFound("that tournament is not in this series")
        return self.legs[tournament]

    def parts_of(self, tournament: str) -> set[str]:
        """The tournaments that its places are read from."""
        return {tournament, *(source.tournament for source in self.legs[tournament].sources)}

    def watched(self) -> list[str]:
        """The tournaments whose changes it must hear of."""
        sources = (source.tournament for leg in self.legs.values() for source in leg.sources)
        return list(dict.fromkeys((*self.legs, *sources, *self.followed)))

    def recorded(self) -> list[str]:
        """The tournaments without which its counts, the earlier ones too, cannot be checked."""
        watched = self.watched()
        earlier = {part for id in watched for part in self.ever_read.get(id, ())}
        return [*watched, *sorted(earlier.difference(watched))]


def begin(id: str, fact: events.SeriesFact, time: int) -> Series:
    if not isinstance(fact, events.SeriesCreated):
        raise UnknownEvent(f"series {id} does not begin with its creation")
    return Series(id, fact.act.by, fact.terms, time, closes_at=_if_ahead(fact.terms.until, time))


def evolve(series: Series, fact: events.SeriesFact, time: int) -> Series:
    match fact:
        case events.SeriesTermsChanged() if fact.terms.until == series.terms.until:
            return replace(series, terms=fact.terms)
        case events.SeriesTermsChanged():
            return replace(series, terms=fact.terms, closes_at=_if_ahead(fact.terms.until, time))
        case events.SeriesDirectorsNamed():
            return replace(series, co_directors=fact.co_directors)
        case OfficersSet():
            others = fact.others_among(series.co_directors)
            return replace(series, officers=fact.officers, co_directors=others)
        case events.TournamentAdded():
            legs = {**series.legs, fact.tournament: series.legs.get(fact.tournament, Leg())}
            series = replace(series, legs=legs, taken_out=series.taken_out - {fact.tournament})
            return _with_leg(series, fact.tournament, weight=fact.weight)
        case events.TournamentTakenOut():
            legs = _without(series.legs, fact.tournament)
            return replace(series, legs=legs, taken_out=series.taken_out | {fact.tournament})
        case events.FollowingSet(following=True):
            followed = {**series.followed, fact.tournament: series.legs[fact.tournament]}
            return replace(series, followed=followed)
        case events.FollowingSet():
            return replace(series, followed=_without(series.followed, fact.tournament))
        case events.EditionAdded():
            return _edition_added(series, fact)
        case events.EndorsementSet():
            return _with_leg(series, fact.tournament, endorsed=fact.endorsed)
        case events.TournamentCounted():
            read = series.ever_read.get(fact.tournament, frozenset())
            read |= {source.tournament for source in fact.sources}
            series = replace(series, ever_read={**series.ever_read, fact.tournament: read})
            return _with_leg(series, fact.tournament, outcome=fact.outcome, sources=fact.sources)
        case events.PlayerLeftOut():
            others = tuple(player for player in series.left_out if player != fact.player)
            return replace(series, left_out=(*others, fact.player) if fact.left_out else others)
        case events.SeriesEnded():
            text = fact.act.reason if fact.act else None
            return replace(series, status=fact.status, cause_text=text, ended_at=time)
        case events.SeriesReopened():
            closes_at = _if_ahead(series.terms.until, time)
            return replace(
                series, status="playing", cause_text=None, ended_at=None, closes_at=closes_at
            )
        case events.SeriesCreated():
            raise UnknownEvent(f"series {series.id} is created twice")
        case _:
            assert_never(fact)


def _if_ahead(until: int | None, time: int) -> int | None:
    return until if until and until > time else None


def _without(legs: Mapping[str, Leg], tournament: str) -> dict[str, Leg]:
    return {id: leg for id, leg in legs.items() if id != tournament}


def _with_leg(series: Series, tournament: str, **changes: Any) -> Series:
    def changed(legs: Mapping[str, Leg]) -> dict[str, Leg]:
        return {id: replace(x, **changes) if id == tournament else x for id, x in legs.items()}

    return replace(series, legs=changed(series.legs), followed=changed(series.followed))


def _edition_added(series: Series, fact: events.EditionAdded) -> Series:
    """One that a director has added or taken out stays as they left it."""
    id, before = fact.tournament, series.followed[fact.previous]
    leg = series.legs.get(id, Leg(before.weight, before.endorsed))
    return replace(
        series,
        legs=series.legs if id in series.taken_out else {**series.legs, id: leg},
        followed={**_without(series.followed, fact.previous), id: leg},
    )


SERIES: StreamKind[Series, events.SeriesFact] = StreamKind("series", events.FACTS, begin, evolve)
