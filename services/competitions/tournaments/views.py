"""The shapes in which a tournament is read. Times are milliseconds."""

from typing import Literal, TypedDict

from wyps._engine.board import Colour
from wyps._services.competitions.summaries import Heading, Summary
from wyps._services.competitions.teams.views import MatchView, TeamStandingView, TeamsView
from wyps._services.competitions.tournaments.events import Format, Period
from wyps._services.competitions.tournaments.stages.views import StageSummary

Presence = Literal["waiting", "playing", "paused", "missed-first-move"]


class TournamentHeading(Heading):
    version: int
    league: str | None


class TournamentSummary(Summary, StageSummary):
    format: Format
    league: str | None
    edition: int
    previous: str | None
    planned_rounds: int | None
    best_of: int
    min_players: int
    max_players: int | None
    approval: bool
    check_in: bool
    review_pairings: bool
    round_starts: list[int | None]
    rest: int
    countdown: int
    repeat: Period | None
    timezone: str
    deadline: int | None
    first_table: int
    round_length: int | None
    boards: int | None
    duration: int | None
    bot_wait: int
    ends_at: int | None
    imported_at: int | None
    last_day: int | None


class EntrantView(TypedDict):
    name: str
    rating: int
    status: str
    checked_in: bool
    skips: list[int]
    presence: Presence | None


class PairingView(TypedDict):
    black: str
    white: str | None
    game: str | None
    match: int | None
    winner: Colour | None
    reason: str | None
    replaces: str | None
    ruled: bool
    over_the_board: bool
    table: int | None
    counts: bool


class RoundView(TypedDict):
    pairings: list[PairingView]
    clocks_stopped: bool
    sitting_out: list[str]
    paired_at: int | None
    matches: list[MatchView]


class ProposalView(TypedDict):
    id: str
    by_hand: bool
    hand_pairings: Literal["amended", "discarded"] | None
    sitting_out: list[str]
    unseated: list[str]
    round: int
    approved: bool
    pairings: list[PairingView]


class StandingView(TypedDict):
    player: str
    points: int
    games: int
    ruled: int
    rank: int
    tiebreaks: dict[str, float]
    decided_by: str | None


class RulingsView(TypedDict):
    ruled_games: int
    # Only if they have been changed since.
    tiebreaks_at_start: list[str] | None
    podium_changed: bool


class TournamentView(TournamentSummary, RulingsView, TeamsView):
    final_at: int | None
    version: int
    paused: bool
    interrupted_at: int | None
    next_round_at: int | None
    entrants: list[EntrantView]
    pending: list[EntrantView]
    invited: list[str]
    left_out: list[EntrantView]
    podium: list[str]
    forbidden: list[list[str]]
    proposal: ProposalView | None
    rounds: list[RoundView]
    standings: list[StandingView]


class TableView(RulingsView):
    round: int
    complete: bool
    team_standings: list[TeamStandingView]
    standings: list[StandingView]


class ScoreView(TypedDict):
    round: int
    opponent: str | None
    opponent_line: int | None
    colour: Colour | None
    game: str | None
    points: int
    played: bool
    finished: bool
    ruled: bool


class CrossTableRow(StandingView):
    line: int
    rating: int
    results: list[ScoreView]


class CrossTableView(RulingsView):
    rows: list[CrossTableRow]
    team_rows: list[TeamStandingView]


class Trophy(TypedDict):
    tournament: str
    name: str
    championship: str | None
    championship_name: str | None
    league: str | None
    rank: int
    players: int
    of_teams: bool
    created_at: int
    imported_by: str | None
