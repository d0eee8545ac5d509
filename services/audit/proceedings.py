"""What judging a tournament finds out about it and its games."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import assert_never

from wyps._events.event import Event, Head
from wyps._services.audit.games import fell_by_flag
from wyps._services.competitions.acts import Act, Entry
from wyps._services.competitions.tournaments import (
    effects,
    events,
)
from wyps._services.competitions.tournaments.events import Result
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.games import events as in_games
from wyps._services.games.past import Step

# What a tournament can do to a game: a result, extra time, or stopping and restarting its clocks.
Order = tuple[object, ...]


@dataclass(frozen=True)
class Played:
    """All that a tournament needs to know of a game."""

    stream: str
    terms: in_games.GameCreated
    result: Result | None
    ended_by_itself: bool
    # Each with the version of its event.
    orders: list[tuple[int, Order]]
    # From its start to that of its clocks.
    delay: int
    ended_at: int | None

    @classmethod
    def from_steps(cls, steps: Sequence[Step]) -> "Played":
        result, by_itself, orders = None, False, list[tuple[int, Order]]()
        for (_, _, before), (event, fact, after) in pairwise(steps):
            if after.is_over and not before.is_over:
                result = effects.result_of(after)
                by_itself = isinstance(fact, in_games.MovePlayed) or after.reason == "resignation"
                by_itself = by_itself or fell_by_flag(before, fact, event.time)
                by_itself = by_itself or before.agreed_winner is not None
                if by_itself:
                    continue
            match fact:
                case in_games.GameEnded() | in_games.GameRuled():
                    orders.append((event.version, ("result", after.winner, after.reason)))
                case in_games.TakenToBoard():
                    orders.append((event.version, ("board", None)))
                case in_games.ResultImported():
                    orders.append((event.version, ("board", fact.played_at)))
                    orders.append((event.version, ("result", fact.winner, fact.reason)))
                case in_games.TimeAdded():
                    orders.append((event.version, ("time", fact.colour, fact.amount)))
                case in_games.ClockHeld(hold="director") | in_games.ClockReleased(hold="director"):
                    orders.append((event.version, ("clocks", type(fact) is in_games.ClockHeld)))
                case (
                    in_games.GameCreated()
                    | in_games.InvitationClosed()
                    | in_games.GameStarted()
                    | in_games.MovePlayed()
                    | in_games.ResultReported()
                    | in_games.ClockHeld()
                    | in_games.ClockReleased()
                ):
                    pass
                case _:
                    assert_never(fact)
        delay = sum(fact.delay for _, fact, _ in steps if isinstance(fact, in_games.GameStarted))
        stream, last = steps[0].event.stream, steps[-1].after
        return cls(stream, steps[0].after.terms, result, by_itself, orders, delay, last.ended_at)


@dataclass
class Ruling:
    event: Event
    act: Act
    entry: Entry


@dataclass
class Proceedings:
    head: Head
    state: Tournament
    created: events.TournamentCreated
    rulings: list[Ruling] = field(default_factory=list)
    # The pairer of each round.
    pairers: list[str] = field(default_factory=list)
    at_start: Tournament | None = None
    # Each state in which it was over: a correction can make a second.
    endings: list[Tournament] = field(default_factory=list)
    games: dict[str, Played] = field(default_factory=dict)
    orders: dict[str, list[Order]] = field(default_factory=lambda: defaultdict(list))
    # The sources and sections that its record holds.
    tied: list["Proceedings"] = field(default_factory=list)
