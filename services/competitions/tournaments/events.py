"""The facts in a tournament's stream. Stored for ever: see docs/formats.md before changing one.

Players are ids, and times are milliseconds. A fact that a director caused has their `act`.
"""

from dataclasses import dataclass
from typing import Literal

from wyps._engine.board import Colour
from wyps._services.competitions.acts import Act
from wyps._services.competitions.entry.events import InvitationSet
from wyps._services.competitions.entry.terms import EntryTerms
from wyps._services.competitions.hosting.officers import OfficersSet
from wyps._services.competitions.teams.events import SQUAD_FACTS, AnyTeamFact, Match, MatchesDrawn
from wyps._services.competitions.tournaments.stages.events import (
    STAGE_FACTS,
    AnyStageFact,
    Qualifier,
    Section,
)
from wyps._services.games.events import TimeControl

Format = Literal["round-robin", "swiss", "knockout", "arena"]
TieBreak = Literal["head-to-head", "buchholz", "buchholz-cut-1", "sonneborn-berger", "wins"]
Period = Literal["daily", "weekly", "monthly"]
DeadlineRule = Literal["more-time-left", "no-result"]
# How it showed that most players had dropped: their event streams closed, or their moves ceased.
DropSign = Literal["disconnected", "silent"]
LeavingCause = Literal[
    "withdrew", "removed", "no-shows", "not-checked-in", "not-admitted", "no-team"
]


@dataclass(frozen=True)
class Terms(EntryTerms):
    name: str  # The salted hash of the text.
    format: Format
    variant: str
    size: int
    clock: TimeControl
    first_move_within: int
    tiebreaks: tuple[TieBreak, ...]
    rated: bool = True
    vacation: bool = True
    exchange: bool = True
    allow_bots: bool = False
    rounds: int | None = None
    cycles: int = 1
    all_at_once: bool = False
    best_of: int = 1
    min_players: int = 2
    max_players: int | None = None
    approval: bool = False
    check_in: bool = False
    review_pairings: bool = False
    starts_at: int | None = None
    round_starts: tuple[int | None, ...] = ()
    rest: int = 0
    repeat: Period | None = None
    deadline: int | None = None
    deadline_rule: DeadlineRule = "more-time-left"
    lexicon: str | None = None
    timezone: str = "UTC"  # An IANA name, in which `repeat` is counted.
    countdown: int = 0
    over_the_board: bool = False
    first_table: int = 1
    # Only shown, to the room: nothing ends when it has passed.
    round_length: int | None = None
    # In each match, if it is played by teams.
    boards: int | None = None
    # How long an arena runs, and how long someone waits in it before a house bot fills in.
    duration: int | None = None
    bot_wait: int = 20_000
    third_place: bool = False
    # With these it is a playoff, or else an entry list: see `stages`.
    qualifiers: tuple[Qualifier, ...] = ()
    start_by_hand: bool = False
    sections: tuple[Section, ...] = ()


@dataclass(frozen=True)
class Recurrence:
    previous: str | None
    edition: int
    # The start from which later ones are counted, so that the 31st comes back after February.
    anchor: int


@dataclass(frozen=True)
class Pair:
    black: str
    white: str | None = None
    game: str | None = None
    match: int | None = None  # Its match's place in a round of a knockout or of teams, from 0.


@dataclass(frozen=True)
class Pairing:
    round: int
    pairs: tuple[Pair, ...]
    pairer: str
    # The pairer's inputs that earlier events do not fix: start numbers, and who sat out.
    seeding: tuple[str, ...]
    absent: tuple[str, ...]
    # Of teams. The pairs are those of their boards that have two players.
    matches: tuple[Match, ...] = ()


@dataclass(frozen=True)
class Result:
    winner: Colour | None
    reason: str
    played: bool
    moved: tuple[Colour, ...]


@dataclass(frozen=True)
class TournamentCreated:
    director: str
    terms: Terms
    co_directors: tuple[str, ...] = ()
    series: Recurrence | None = None  # A recurrence: stored events call it `series`.
    league: str | None = None
    act: Act | None = None


@dataclass(frozen=True)
class TermsChanged:
    terms: Terms
    act: Act


@dataclass(frozen=True)
class DirectorsNamed:
    co_directors: tuple[str, ...]
    act: Act


@dataclass(frozen=True)
class PlayerEntered:
    """Also a return, an approval, and a new rating for seeding."""

    player: str
    rating: int
    pending: bool = False
    act: Act | None = None


@dataclass(frozen=True)
class PlayerCheckedIn:
    player: str
    act: Act | None = None


@dataclass(frozen=True)
class PlayerLeft:
    player: str
    cause: LeavingCause
    act: Act | None = None


@dataclass(frozen=True)
class RoundSkipped:
    player: str
    round: int
    skipped: bool
    act: Act | None = None


@dataclass(frozen=True)
class PlayerPaused:
    """In an arena. Missing a first move pauses too, which follows from the result alone."""

    player: str
    paused: bool
    act: Act | None = None


@dataclass(frozen=True)
class PairForbidden:
    players: tuple[str, str]
    forbidden: bool
    act: Act


@dataclass(frozen=True)
class TournamentStarted:
    seeding: tuple[str, ...]
    rounds: int
    act: Act | None = None
    rules: int = 1  # The version of the rules that it runs by: see `progress.RULES`.
    teams: tuple[str, ...] = ()  # Their seeding.


@dataclass(frozen=True)
class RoundProposed:
    pairing: Pairing
    act: Act | None = None


@dataclass(frozen=True)
class ProposalAnswered:
    approved: bool
    act: Act


@dataclass(frozen=True)
class RoundPaired:
    pairing: Pairing


@dataclass(frozen=True)
class MatchContinued:
    pair: Pair


@dataclass(frozen=True)
class MatchReseated:
    """A knockout match that had not begun gets other players, or none. Its games are annulled."""

    match: int
    annulled: tuple[str, ...]
    pair: Pair | None


@dataclass(frozen=True)
class ResultRecorded:
    game: str
    result: Result
    act: Act | None = None
    # The game ended by itself when its arena's time was up.
    late: bool = False


@dataclass(frozen=True)
class GameAnnulled:
    game: str
    replay: str | None
    act: Act


@dataclass(frozen=True)
class PauseSet:
    paused: bool
    act: Act


@dataclass(frozen=True)
class ClocksSet:
    rounds: tuple[int, ...]
    stopped: bool
    act: Act


@dataclass(frozen=True)
class PlayInterrupted:
    """The clocks of these rounds stop as of `since`, and no new round starts."""

    since: int
    sign: DropSign
    rounds: tuple[int, ...]


@dataclass(frozen=True)
class PlayResumed:
    rounds: tuple[int, ...]
    act: Act | None = None


@dataclass(frozen=True)
class RoundReplayed:
    round: int
    pairs: tuple[Pair, ...]
    # The round's games so far, and those of the later rounds, which will be paired afresh.
    annulled: tuple[str, ...]
    taken_back: tuple[str, ...]
    act: Act


@dataclass(frozen=True)
class TimeGiven:
    game: str
    colours: tuple[Colour, ...]
    amount: int
    request: str
    act: Act


@dataclass(frozen=True)
class DeadlinePassed:
    pass


@dataclass(frozen=True)
class TournamentEnded:
    status: Literal["finished", "cancelled"]
    cause: str | None = None
    act: Act | None = None


@dataclass(frozen=True)
class TournamentReopened:
    pass


@dataclass(frozen=True)
class ResultsDeclaredFinal:
    act: Act


@dataclass(frozen=True)
class GameTakenToBoard:
    game: str
    table: int | None
    act: Act


@dataclass(frozen=True)
class PastPlayer:
    player: str
    rating: int
    # Only a knockout needs to know: there it decides a match.
    withdrew: bool = False


@dataclass(frozen=True)
class PastGame:
    pair: Pair
    result: Result | None  # None for a bye.
    played_at: int | None


@dataclass(frozen=True)
class ResultsImported:
    """The whole of a tournament that was played elsewhere. It began at its `starts_at`."""

    players: tuple[PastPlayer, ...]
    rounds: tuple[tuple[PastGame, ...], ...]
    last_day: int | None
    act: Act


TournamentFact = (
    TournamentCreated
    | TermsChanged
    | DirectorsNamed
    | OfficersSet
    | InvitationSet
    | PlayerEntered
    | PlayerCheckedIn
    | PlayerLeft
    | RoundSkipped
    | PlayerPaused
    | PairForbidden
    | TournamentStarted
    | RoundProposed
    | ProposalAnswered
    | RoundPaired
    | MatchContinued
    | MatchReseated
    | ResultRecorded
    | GameAnnulled
    | PauseSet
    | ClocksSet
    | PlayInterrupted
    | PlayResumed
    | RoundReplayed
    | TimeGiven
    | DeadlinePassed
    | TournamentEnded
    | TournamentReopened
    | GameTakenToBoard
    | ResultsImported
    | ResultsDeclaredFinal
    | AnyTeamFact
    | AnyStageFact
)

FACTS: dict[str, type[TournamentFact]] = {
    "tournament-created": TournamentCreated,
    "terms-changed": TermsChanged,
    "directors-named": DirectorsNamed,
    "officers-set": OfficersSet,
    "invitation-set": InvitationSet,
    "player-entered": PlayerEntered,
    "player-checked-in": PlayerCheckedIn,
    "player-left": PlayerLeft,
    "round-skipped": RoundSkipped,
    "player-paused": PlayerPaused,
    "pair-forbidden": PairForbidden,
    "tournament-started": TournamentStarted,
    "round-proposed": RoundProposed,
    "proposal-answered": ProposalAnswered,
    "round-paired": RoundPaired,
    "match-continued": MatchContinued,
    "match-reseated": MatchReseated,
    "result-recorded": ResultRecorded,
    "game-annulled": GameAnnulled,
    "pause-set": PauseSet,
    "clocks-set": ClocksSet,
    "play-interrupted": PlayInterrupted,
    "play-resumed": PlayResumed,
    "round-replayed": RoundReplayed,
    "time-given": TimeGiven,
    "deadline-passed": DeadlinePassed,
    "tournament-ended": TournamentEnded,
    "tournament-reopened": TournamentReopened,
    "game-taken-to-board": GameTakenToBoard,
    "results-imported": ResultsImported,
    "results-declared-final": ResultsDeclaredFinal,
    "matches-drawn": MatchesDrawn,
    **SQUAD_FACTS,
    **STAGE_FACTS,
}
