"""Who is where in an arena, and when it ends.

It is kept up event by event, so that pairing never has to read the games that were played.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from wyps._services.competitions.tournaments import events
from wyps._services.competitions.tournaments.events import Pair, Result, TournamentFact
from wyps._services.players.names import is_house

Pause = Literal["paused", "missed-first-move"]

_ROUTINE = events.RoundPaired, events.ResultRecorded, events.PlayerPaused


@dataclass(frozen=True)
class Attendee:
    pause: Pause | None = None
    # When they joined, or last came back.
    present_since: int = 0
    game: str | None = None
    last_game: str | None = None
    last_game_ended: int | None = None
    last_opponent: str | None = None
    points: int = 0
    # Black counts as 1 and White as -1: in all their games, and in the last.
    colours: int = 0
    last_colour: int = 0


@dataclass(frozen=True)
class Floor:
    # Without the house bots, which can play any number of games at once.
    people: Mapping[str, Attendee] = field(default_factory=dict)
    started_at: int = 0
    # None before the start.
    ends_at: int | None = None
    # The games that ended when the time was up.
    late: frozenset[str] = frozenset()
    last_event_at: int = 0
    # The number of events other than waves, pauses and the games' own results.
    other_events: int = 0

    def is_time_up(self, time: int) -> bool:
        return self.ends_at is not None and time >= self.ends_at


def evolve(
    floor: Floor,
    fact: TournamentFact,
    time: int,
    terms: events.Terms,
    pair_of: Callable[[str], Pair],
    results: Mapping[str, Result],
) -> Floor:
    """The terms, the pairs and the results are the tournament's before this fact."""
    is_routine = isinstance(fact, _ROUTINE) and not getattr(fact, "act", None)
    floor = replace(floor, last_event_at=time, other_events=floor.other_events + (not is_routine))
    match fact:
        case events.TournamentStarted():
            return replace(floor, started_at=time, ends_at=time + (terms.duration or 0))
        case events.TermsChanged() if floor.ends_at:
            ends_at = floor.started_at + (fact.terms.duration or 0)
            if ends_at > time:
                return replace(floor, ends_at=ends_at, late=frozenset())
            # What has been played already goes on counting.
            return replace(floor, ends_at=min(floor.ends_at, time))
        case events.PlayerEntered() | events.PlayerPaused(paused=False):
            known = floor.people.get(fact.player, Attendee())
            return _with(floor, {fact.player: replace(known, pause=None, present_since=time)})
        case events.PlayerPaused():
            return _with(floor, {fact.player: replace(floor.people[fact.player], pause="paused")})
        case events.RoundPaired():
            return _paired(floor, fact.pairing.pairs)
        case events.ResultRecorded() | events.GameAnnulled():
            return _decided(floor, fact, time, pair_of(fact.game), results.get(fact.game))
    return floor


def _with(floor: Floor, changed: Mapping[str, Attendee]) -> Floor:
    people = {player: attendee for player, attendee in changed.items() if not is_house(player)}
    return replace(floor, people={**floor.people, **people})


def _paired(floor: Floor, pairs: tuple[Pair, ...]) -> Floor:
    seated = {
        player: replace(
            known,
            game=pair.game,
            last_opponent=other,
            colours=known.colours + colour,
            last_colour=colour,
        )
        for pair in pairs
        for player, other, colour in ((pair.black, pair.white, 1), (pair.white, pair.black, -1))
        if player and (known := floor.people.get(player))
    }
    return _with(floor, seated)


def _decided(
    floor: Floor,
    fact: events.ResultRecorded | events.GameAnnulled,
    time: int,
    pair: Pair,
    former: Result | None,
) -> Floor:
    result = fact.result if isinstance(fact, events.ResultRecorded) else None
    is_own = isinstance(fact, events.ResultRecorded) and fact.act is None
    # A game's own result is reported a moment after its end. A ruling is the end.
    is_late = getattr(fact, "late", False) if is_own else floor.is_time_up(time)
    if is_late and former is None:
        floor = replace(floor, late=floor.late | {fact.game})
    changed = {}
    for colour, player in (("black", pair.black), ("white", pair.white or "")):
        if (known := floor.people.get(player)) is None:
            continue
        wins, had_won = (bool(r and r.winner == colour) for r in (result, former))
        known = replace(known, points=known.points + wins - had_won)
        if known.game == fact.game:
            known = replace(known, game=None, last_game=fact.game, last_game_ended=time)
        is_forfeit = is_own and result and result.reason == "forfeit" and not wins
        if is_forfeit and result and colour not in result.moved:
            known = replace(known, pause=known.pause or "missed-first-move")
        changed[player] = known
    return _with(floor, changed)
