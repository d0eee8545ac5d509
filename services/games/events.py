"""The facts in a game's stream. Stored for ever: see docs/formats.md before changing one.

Players are ids, and times are milliseconds.
"""

from dataclasses import dataclass

from engine.board import Colour


@dataclass(frozen=True)
class TimeControl:
    initial: int
    increment: int
    cap: int | None = None


@dataclass(frozen=True)
class Ending:
    winner: Colour | None
    reason: str
    seed: str


@dataclass(frozen=True)
class GameCreated:
    variant: str
    size: int
    rules: int
    lexicon: str
    black: str | None
    white: str | None
    rated: bool
    clock: TimeControl | None
    creator: str | None
    tournament: str | None


@dataclass(frozen=True)
class InvitationClosed:
    by: str
    reason: str


@dataclass(frozen=True)
class GameStarted:
    black: str
    white: str
    commitment: str
    drawn: str


@dataclass(frozen=True)
class MovePlayed:
    move: str
    drawn: str
    spent: int
    outage: int
    ending: Ending | None


@dataclass(frozen=True)
class GameEnded:
    ending: Ending
    outage: int = 0


GameFact = GameCreated | InvitationClosed | GameStarted | MovePlayed | GameEnded

FACTS: dict[str, type[GameFact]] = {
    "game-created": GameCreated,
    "invitation-closed": InvitationClosed,
    "game-started": GameStarted,
    "move-played": MovePlayed,
    "game-ended": GameEnded,
}
