"""Judging a series' events again: each count against its tournament, and each act's right."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import assert_never

from wyps._events.event import Event, Head
from wyps._services.audit import hosting
from wyps._services.audit.chains import in_time_order
from wyps._services.audit.findings import Fault, blaming, require
from wyps._services.audit.proceedings import Ruling
from wyps._services.audit.source import Source
from wyps._services.competitions.acts import Act
from wyps._services.competitions.hosting.officers import OfficersSet
from wyps._services.competitions.series import decide, events, log
from wyps._services.competitions.series.events import SeriesFact
from wyps._services.competitions.series.outcomes import outcome_of
from wyps._services.competitions.series.state import SERIES, Series
from wyps._services.competitions.tournaments.recurrence import next_id
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament

# A tournament's events by its id. There are none if it is missing.
Read = Callable[[str], Iterable[Event]]


@dataclass
class Tally:
    head: Head
    state: Series
    rulings: list[Ruling] = field(default_factory=list)
    # Whether its record has its tournaments' games, so that those were judged too.
    has_games: bool = True
    titles: dict[str, str] = field(default_factory=dict)


@dataclass
class _Past:
    """One tournament: at the versions that were counted, and at its last."""

    at: dict[int, Tournament]
    now: Tournament
    changed_at: int
    directors: set[str]


class Tournaments:
    """Only replayed here, once each: every tournament is judged as a stream of its own."""

    def __init__(self, read: Read, counted: Iterable[events.Source] = ()) -> None:
        self._read, self._counted = read, set(counted)
        self._known: dict[str, _Past] = {}

    def past(self, id: str) -> _Past:
        if id not in self._known:
            at, directors, last = {}, set[str](), None
            for event, _, state in TOURNAMENTS.replay(self._read(id)):
                if events.Source(id, event.version) in self._counted:
                    at[event.version] = state
                directors.update(state.directors)
                last = state, event.time
            if last is None:
                raise Fault(f"it counts {TOURNAMENTS.stream(id)}, which is missing")
            self._known[id] = _Past(at, *last, directors)
        return self._known[id]

    def now(self, id: str) -> Tournament:
        return self.past(id).now


def reader(source: Source) -> Read:
    return lambda id: source.events(TOURNAMENTS.stream(id))


def judged(stream: Iterable[Event], read: Read) -> tuple[Tally, Tournaments]:
    """Old counts of a tournament that has been taken out decide nothing, and are skipped."""
    steps = list(_steps(stream))
    final = steps[-1][2]
    kept = set(final.watched())
    counts = (fact for _, fact, _ in steps if isinstance(fact, events.TournamentCounted))
    tournaments = Tournaments(read, (source for count in counts for source in count.sources))
    found, before = Tally(steps[-1][0].head, final), None
    for event, fact, after in steps:
        with blaming(event):
            if isinstance(fact, events.SeriesCreated | events.SeriesTermsChanged):
                decide.checked(fact.terms)
            if before:
                _judge(before, fact, event.time)
                hosting.judge_alone(before, fact, after)
                if getattr(fact, "tournament", None) in kept:
                    _hold_to_its_tournament(fact, tournaments)
            if act := getattr(fact, "act", None):
                is_director = act.by in (before or after).directors
                is_free = isinstance(fact, events.EndorsementSet)
                require(is_director or act.as_moderator or is_free, "its author is no director")
                found.rulings.append(Ruling(event, act, log.entry(before, fact)))
        before = after
    return found, tournaments


def outdated(series: Series, tournaments: Tournaments) -> Iterator[str]:
    """Those in it that now give other places than it has counted."""
    for id, leg in series.legs.items() if series.status != "cancelled" else ():
        if outcome_of(id, tournaments.now) != leg.outcome:
            yield id


def not_counted(id: str) -> str:
    return f"it has not counted {TOURNAMENTS.stream(id)} as that now stands"


def _steps(stream: Iterable[Event]) -> Iterator[tuple[Event, SeriesFact, Series]]:
    state = None
    for event in in_time_order(stream):
        with blaming(event):
            fact = SERIES.fact(event)
            if state is None:
                state = SERIES.begin(SERIES.id_of(event.stream), fact, event.time)
            else:
                state = SERIES.evolve(state, fact, event.time)
        yield event, fact, state


def _judge(series: Series, fact: SeriesFact, time: int) -> None:
    match fact:
        case events.SeriesTermsChanged():
            decide.require_open_to(series, fact.terms)
        case events.TournamentTakenOut() | events.PlayerLeftOut():
            series.require_not_over()
        case events.SeriesDirectorsNamed():
            decide.name_directors(series, fact.act, fact.co_directors)
        case events.TournamentAdded():
            series.require_not_over()
            require(1 <= fact.weight <= decide.HEAVIEST, "no tournament can have that weight")
            if fact.tournament not in series.legs:
                decide.require_room(series)
        case events.EditionAdded():
            series.require_not_over()
            require(fact.tournament == next_id(fact.previous), "that is not the next edition")
        case events.TournamentCounted():
            series.leg(fact.tournament)
        case events.SeriesEnded(act=None):
            require(decide.advance(series, time) == [fact], "it was not due to finish")
        case events.SeriesEnded(status="finished", act=Act() as act):
            require(decide.finish(series, act) == [fact], "a tournament in it was not over")
        case events.SeriesReopened():
            require(decide.reopen(series, fact.act) == [fact], "it had not finished")
        case (
            events.SeriesCreated()
            | OfficersSet()
            | events.FollowingSet()
            | events.EndorsementSet()
            | events.SeriesEnded()
        ):
            pass
        case _:
            assert_never(fact)


def _hold_to_its_tournament(fact: SeriesFact, tournaments: Tournaments) -> None:
    if isinstance(fact, events.TournamentCounted):
        versions = {source.tournament: source.version for source in fact.sources}
        due = outcome_of(fact.tournament, lambda id: tournaments.past(id).at[versions[id]])
        require(fact.outcome == due, f"{TOURNAMENTS.stream(fact.tournament)} gives other places")
    elif isinstance(fact, events.EndorsementSet) and not fact.act.as_moderator:
        directors = tournaments.past(fact.tournament).directors
        require(fact.act.by in directors, "its author has never directed that tournament")
