"""The facts in a tournament's stream. Stored for ever: see docs/formats.md before changing one."""

from dataclasses import dataclass

from engine.board import Colour
from services.games.events import TimeControl


@dataclass(frozen=True)
class TournamentCreated:
    name: str  # The salted hash of the text.
    director: str
    format: str
    variant: str
    size: int
    rated: bool
    clock: TimeControl
    cycles: int


@dataclass(frozen=True)
class PlayerEntered:
    player: str
    rating: int


@dataclass(frozen=True)
class PlayerWithdrew:
    player: str


@dataclass(frozen=True)
class TournamentStarted:
    seeding: tuple[str, ...]
    rounds: int


@dataclass(frozen=True)
class Pair:
    black: str
    white: str | None
    game: str | None


@dataclass(frozen=True)
class RoundPaired:
    round: int
    pairer: str
    pairs: tuple[Pair, ...]


@dataclass(frozen=True)
class ResultRecorded:
    game: str
    winner: Colour | None
    reason: str


@dataclass(frozen=True)
class TournamentFinished:
    pass


TournamentFact = (
    TournamentCreated
    | PlayerEntered
    | PlayerWithdrew
    | TournamentStarted
    | RoundPaired
    | ResultRecorded
    | TournamentFinished
)

FACTS: dict[str, type[TournamentFact]] = {
    "tournament-created": TournamentCreated,
    "player-entered": PlayerEntered,
    "player-withdrew": PlayerWithdrew,
    "tournament-started": TournamentStarted,
    "round-paired": RoundPaired,
    "result-recorded": ResultRecorded,
    "tournament-finished": TournamentFinished,
}
