"""Judging any stream again. `wyps audit` and `wyps monitor` both do it here, and only here."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

from wyps._events import store
from wyps._events.event import Event
from wyps._services.audit import (
    clubs,
    games,
    hosting,
    leagues,
    ratings,
    series,
    stages,
    tournaments,
)
from wyps._services.audit.chains import in_time_order
from wyps._services.audit.findings import CannotCheck, Fault
from wyps._services.audit.proceedings import Played, Proceedings
from wyps._services.audit.source import Source, steps_of, with_lexicon
from wyps._services.competitions.leagues.events import SeasonStarted
from wyps._services.competitions.leagues.state import LEAGUES
from wyps._services.competitions.tournaments.state import TOURNAMENTS
from wyps._services.core.streams import Replayed, UnknownEvent
from wyps._services.projections.commands import projection_of

# What judging a stream raises if it is not as it should be.
FAULTS = (Fault, CannotCheck, store.BrokenChain, UnknownEvent, ValueError, LookupError)


def judged(
    source: Source,
    stream: str,
    events: Iterator[Event],
    is_rating_due: Callable[[str], bool],
    judged_until: int = 0,
) -> Replayed[Any]:
    """`is_rating_due` says of a game's stream whether a worker may still have to rate it.

    If the stream has passed before, up to the version `judged_until`, old rounds are not paired
    again and the divisions of old seasons are not read.
    """
    kind = projection_of(stream).kind
    match kind.name:
        case "game":
            last = games.judged(with_lexicon(source, events))[-1]
            rated = source.rating_events(last.after.id)
            ratings.judge(last.after, rated, is_due=is_rating_due(stream))
            return Replayed(last.event.head, last.after)
        case "tournament":
            cup = tournaments.judged(events, partial(_played, source), 1, judged_until)
            hosting.hold_against_club(source, kind, stream, cup.state)
            if stages.needed_by(cup.state):
                stages.judge_ties(cup.state.id, lambda id: [*source.events(TOURNAMENTS.stream(id))])
            return Replayed(cup.head, cup.state)
        case "league":
            old = list(islice(events, judged_until))
            season = sum(isinstance(LEAGUES.fact(event), SeasonStarted) for event in old)
            league = leagues.judged(chain(old, events), partial(_division, source), None, season)
            hosting.hold_against_club(source, kind, stream, league.state)
            return Replayed(league.head, league.state)
        case "series":
            tally, _ = series.judged(events, series.reader(source))
            hosting.hold_against_club(source, kind, stream, tally.state)
            return Replayed(tally.head, tally.state)
        case "club":
            return clubs.judged(events)
        case "rating":
            events = ratings.continuous(events)
    ((event, _, state),) = deque(kind.replay(in_time_order(events)), maxlen=1)
    return Replayed(event.head, state)


def _played(source: Source, id: str) -> Played | None:
    # Only replayed here: each game is judged as a stream of its own.
    steps = steps_of(source, id)
    return Played.from_steps(steps) if steps else None


def _division(source: Source, id: str) -> Proceedings | None:
    events = list(source.events(TOURNAMENTS.stream(id)))
    return tournaments.judged(events, partial(_played, source)) if events else None
