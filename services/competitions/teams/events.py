"""The facts about teams, in a tournament's or a league's stream. Stored for ever.

Teams and players are ids. Where a captain may act, `by` is who did, and only a director has `act`.
"""

from dataclasses import dataclass
from typing import Literal

from wyps._services.competitions.acts import Act

# A player for each board from the first, or None for a board that is empty.
LineUp = tuple[str | None, ...]
TeamLeavingCause = Literal["withdrew", "removed"]


@dataclass(frozen=True)
class Match:
    """The home team has Black on the odd boards. With no `away` it is a bye."""

    home: str
    away: str | None = None
    home_line_up: LineUp = ()
    away_line_up: LineUp = ()


class TeamFact:
    """Lets the shared parts pass all of them on in one `case`."""


@dataclass(frozen=True)
class TeamEntered(TeamFact):
    """Also any change to it by a director. A league enters its divisions' teams with no act."""

    team: str
    name: str  # The salted hash of the text.
    players: tuple[str, ...]
    captain: str
    club: str | None = None
    act: Act | None = None


@dataclass(frozen=True)
class TeamLeft(TeamFact):
    team: str
    cause: TeamLeavingCause
    by: str
    act: Act | None = None


@dataclass(frozen=True)
class TeamReturned(TeamFact):
    team: str
    by: str
    act: Act | None = None


@dataclass(frozen=True)
class BoardsNamed(TeamFact):
    """For one round, where no players means the default. With no round, the squad's new order."""

    team: str
    round: int | None
    players: LineUp
    by: str
    act: Act | None = None


@dataclass(frozen=True)
class MatchesDrawn(TeamFact):
    """Who meets whom in a round that must wait, so that captains can name their boards for it."""

    round: int
    matches: tuple[Match, ...]
    pairer: str


SquadFact = TeamEntered | TeamLeft | TeamReturned | BoardsNamed
AnyTeamFact = SquadFact | MatchesDrawn

SQUAD_FACTS: dict[str, type[SquadFact]] = {
    "team-entered": TeamEntered,
    "team-left": TeamLeft,
    "team-returned": TeamReturned,
    "boards-named": BoardsNamed,
}
