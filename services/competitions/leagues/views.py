"""The shapes in which a league is read. Times are milliseconds."""

from typing import NotRequired, TypedDict

from wyps._services.competitions.summaries import Summary
from wyps._services.competitions.teams.views import TeamStandingView, TeamView
from wyps._services.competitions.tournaments.views import StandingView


class LeagueSummary(Summary):
    group_size: int
    up: int
    down: int
    branching: int
    season_length: int
    season_break: int
    planned_seasons: int | None
    season: int
    boards: int | None
    approval: bool
    round_days: list[str]
    round_time: str
    round_weeks: int
    timezone: str
    round_starts: list[int | None]


class Member(TypedDict):
    name: str
    rating: int
    confirmed: bool


class FormerMember(TypedDict):
    name: str
    cause: str


class DivisionView(TypedDict):
    tournament: str
    level: int
    players: list[str]
    teams: list[str]  # Their ids.
    name: str
    standings: NotRequired[list[StandingView]]  # In the latest season.
    team_standings: NotRequired[list[TeamStandingView]]


class SeasonView(TypedDict):
    divisions: list[DivisionView]
    started_at: int
    deadline: int
    ended_at: int | None
    number: int
    round_starts: list[int | None]
    rounds: int
    all_at_once: bool


class LeagueView(LeagueSummary):
    version: int
    next_season_at: int | None
    members: list[Member]
    pending: list[Member]
    invited: list[str]
    most_rounds: int
    former_members: list[FormerMember]
    seeding: list[str]
    teams: list[TeamView]
    seasons: list[SeasonView]
