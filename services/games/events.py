"""The facts in a game's stream. Stored for ever: see docs/formats.md before changing one.

Players are ids, and times are milliseconds.
"""

from dataclasses import dataclass
from typing import Literal

from wyps._engine.board import Colour

# Who keeps a clock stopped: a director stops both, and a player on vacation their own.
Hold = Literal["director", "black", "white"]

DeclineCause = Literal["busy", "variant", "size", "lexicon", "too-fast", "too-slow"]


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
class ModeratorsAct:
    """Who changed the result of a game outside a tournament. Inside one, its stream says that."""

    by: str
    reason: str  # The salted hash of the text.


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
    first_move_within: int | None = None
    vacation: bool = True
    exchange: bool = True
    ladder: bool = False


@dataclass(frozen=True)
class InvitationClosed:
    by: str
    reason: str
    cause: DeclineCause | None = None


@dataclass(frozen=True)
class GameStarted:
    black: str
    white: str
    commitment: str
    drawn: str
    # Neither clock runs until this long after the event's time.
    delay: int = 0


@dataclass(frozen=True)
class MovePlayed:
    move: str
    drawn: str
    spent: int
    outage: int
    ending: Ending | None
    # How long before the event's time the move arrived. Neither clock pays for that.
    waited: int = 0
    # For a house bot, the positions that it valued.
    effort: int | None = None


@dataclass(frozen=True)
class GameEnded:
    ending: Ending
    outage: int = 0
    act: ModeratorsAct | None = None


@dataclass(frozen=True)
class ClockHeld:
    hold: Hold
    outage: int


@dataclass(frozen=True)
class ClockReleased:
    hold: Hold


@dataclass(frozen=True)
class TimeAdded:
    colour: Colour
    amount: int


@dataclass(frozen=True)
class GameRuled:
    """A director or moderator changes the result of a game that is over. Play never resumes."""

    winner: Colour | None
    reason: str
    act: ModeratorsAct | None = None


@dataclass(frozen=True)
class TakenToBoard:
    """From here on the game is played at a real board: it has no clock, and takes no move."""

    # The bag's, if play had begun online.
    seed: str | None = None


@dataclass(frozen=True)
class ResultReported:
    """What one player says of a game at a real board."""

    by: Colour
    winner: Colour


@dataclass(frozen=True)
class ResultImported:
    """The whole of a game that was played before it was stored."""

    winner: Colour | None
    reason: str
    played_at: int | None


RealBoardFact = TakenToBoard | ResultReported | ResultImported

GameFact = (
    GameCreated
    | InvitationClosed
    | GameStarted
    | MovePlayed
    | GameEnded
    | ClockHeld
    | ClockReleased
    | TimeAdded
    | GameRuled
    | RealBoardFact
)

FACTS: dict[str, type[GameFact]] = {
    "game-created": GameCreated,
    "invitation-closed": InvitationClosed,
    "game-started": GameStarted,
    "move-played": MovePlayed,
    "game-ended": GameEnded,
    "clock-held": ClockHeld,
    "clock-released": ClockReleased,
    "time-added": TimeAdded,
    "game-ruled": GameRuled,
    "taken-to-board": TakenToBoard,
    "result-reported": ResultReported,
    "result-imported": ResultImported,
}
