"""The facts in a league's stream. Stored for ever: see docs/formats.md before changing one."""

from dataclasses import dataclass
from typing import Literal

from wyps._services.competitions.acts import Act
from wyps._services.competitions.entry.events import InvitationSet
from wyps._services.competitions.entry.terms import EntryTerms
from wyps._services.competitions.hosting.officers import OfficersSet
from wyps._services.competitions.teams.events import SQUAD_FACTS, SquadFact
from wyps._services.competitions.tournaments.events import DeadlineRule, TieBreak
from wyps._services.games.events import TimeControl

_DAY = 24 * 3_600_000

LeavingCause = Literal["withdrew", "removed", "inactive"]
Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]


@dataclass(frozen=True)
class LeagueTerms(EntryTerms):
    name: str  # The salted hash of the text.
    variant: str
    size: int
    clock: TimeControl
    first_move_within: int
    tiebreaks: tuple[TieBreak, ...]
    rated: bool = True
    vacation: bool = True
    exchange: bool = True
    allow_bots: bool = False
    cycles: int = 1
    all_at_once: bool = True
    group_size: int = 8
    up: int = 2
    down: int = 2
    branching: int = 1
    starts_at: int | None = None
    season_length: int = 90 * _DAY
    season_break: int = 3 * _DAY
    deadline_rule: DeadlineRule = "more-time-left"
    seasons: int | None = None
    lexicon: str | None = None
    over_the_board: bool = False
    # In each match, if it is a league of teams.
    boards: int | None = None
    approval: bool = False
    # The weekly rule for every season: on these days, at this time by the clocks of `timezone`.
    round_days: tuple[Weekday, ...] = ()
    round_time: str = "19:00"
    round_weeks: int = 1
    timezone: str = "UTC"
    # Of the season that is being played, or else of the next. A season's start and end set it.
    round_starts: tuple[int | None, ...] = ()


@dataclass(frozen=True)
class Division:
    tournament: str
    level: int  # 1 is the top.
    players: tuple[str, ...]
    teams: tuple[str, ...] = ()

    @property
    def field(self) -> tuple[str, ...]:
        """Those who go up and down: its teams, if it has any."""
        return self.teams or self.players


@dataclass(frozen=True)
class LeagueCreated:
    terms: LeagueTerms
    act: Act


@dataclass(frozen=True)
class LeagueTermsChanged:
    terms: LeagueTerms
    act: Act


@dataclass(frozen=True)
class LeagueDirectorsNamed:
    co_directors: tuple[str, ...]
    act: Act


@dataclass(frozen=True)
class MemberJoined:
    player: str
    rating: int
    act: Act | None = None
    pending: bool = False


@dataclass(frozen=True)
class MemberConfirmed:
    player: str


@dataclass(frozen=True)
class MemberLeft:
    player: str
    cause: LeavingCause
    act: Act | None = None


@dataclass(frozen=True)
class SeededByHand:
    players: tuple[str, ...]
    act: Act


@dataclass(frozen=True)
class StartOrdered:
    act: Act


@dataclass(frozen=True)
class SeasonStarted:
    divisions: tuple[Division, ...]
    deadline: int
    # What the divisions were made from: the last season's, each in the order of its final table.
    tables: tuple[Division, ...]
    round_starts: tuple[int | None, ...] = ()


@dataclass(frozen=True)
class SeasonEnded:
    pass


@dataclass(frozen=True)
class LeagueEnded:
    status: Literal["finished", "cancelled"]
    cause: str | None = None
    act: Act | None = None


LeagueFact = (
    LeagueCreated
    | LeagueTermsChanged
    | LeagueDirectorsNamed
    | OfficersSet
    | InvitationSet
    | MemberJoined
    | MemberConfirmed
    | MemberLeft
    | SeededByHand
    | StartOrdered
    | SeasonStarted
    | SeasonEnded
    | LeagueEnded
    | SquadFact
)

FACTS: dict[str, type[LeagueFact]] = {
    "league-created": LeagueCreated,
    "terms-changed": LeagueTermsChanged,
    "directors-named": LeagueDirectorsNamed,
    "officers-set": OfficersSet,
    "invitation-set": InvitationSet,
    "member-joined": MemberJoined,
    "member-confirmed": MemberConfirmed,
    "member-left": MemberLeft,
    "seeded-by-hand": SeededByHand,
    "start-ordered": StartOrdered,
    "season-started": SeasonStarted,
    "season-ended": SeasonEnded,
    "league-ended": LeagueEnded,
    **SQUAD_FACTS,
}
