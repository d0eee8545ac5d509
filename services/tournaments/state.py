"""A tournament as its events leave it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from services.core.streams import StreamKind, UnknownEvent
from services.tournaments.events import (
    FACTS,
    Pair,
    PlayerEntered,
    PlayerWithdrew,
    ResultRecorded,
    RoundPaired,
    TournamentCreated,
    TournamentFact,
    TournamentFinished,
    TournamentStarted,
)

Status = Literal["open", "playing", "finished"]


@dataclass(frozen=True)
class Tournament:
    id: str
    terms: TournamentCreated
    created_at: int
    status: Status = "open"
    # Each entrant's rating for seeding, in the order of entry.
    entrants: Mapping[str, int] = field(default_factory=dict)
    withdrawn: frozenset[str] = frozenset()
    seeding: tuple[str, ...] = ()
    planned_rounds: int | None = None
    rounds: tuple[tuple[Pair, ...], ...] = ()
    results: Mapping[str, ResultRecorded] = field(default_factory=dict)

    def pairs(self) -> Iterator[Pair]:
        return (pair for round in self.rounds for pair in round)

    def unfinished(self) -> list[Pair]:
        return [pair for pair in self.pairs() if pair.game and pair.game not in self.results]


def begin(id: str, fact: TournamentFact, time: int) -> Tournament:
    if not isinstance(fact, TournamentCreated):
        raise UnknownEvent(f"tournament {id} does not begin with its creation")
    return Tournament(id, fact, time)


def evolve(state: Tournament, fact: TournamentFact, time: int) -> Tournament:
    match fact:
        case PlayerEntered():
            return replace(state, entrants={**state.entrants, fact.player: fact.rating})
        case PlayerWithdrew() if state.status == "open":
            staying = {p: rating for p, rating in state.entrants.items() if p != fact.player}
            return replace(state, entrants=staying)
        case PlayerWithdrew():
            return replace(state, withdrawn=state.withdrawn | {fact.player})
        case TournamentStarted():
            return replace(
                state, status="playing", seeding=fact.seeding, planned_rounds=fact.rounds
            )
        case RoundPaired():
            return replace(state, rounds=(*state.rounds, fact.pairs))
        case ResultRecorded():
            return replace(state, results={**state.results, fact.game: fact})
        case TournamentFinished():
            return replace(state, status="finished")
        case TournamentCreated():
            raise UnknownEvent(f"tournament {state.id} is created twice")


TOURNAMENTS: StreamKind[Tournament, TournamentFact] = StreamKind("tournament", FACTS, begin, evolve)
