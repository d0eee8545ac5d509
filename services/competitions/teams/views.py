"""The shapes in which teams are read. A projection has ids and hashes where these have names."""

from typing import Literal, NotRequired, TypedDict

from wyps._engine.board import Colour

Side = Literal["home", "away"]


class LineUpView(TypedDict):
    round: int
    players: list[str | None]
    # Otherwise it is the default.
    named: bool


class TeamView(TypedDict):
    id: str
    name: str
    captain: str
    players: list[str]
    club: str | None
    status: str
    rating: int
    # The next round's, and any that were named for later ones.
    line_ups: list[LineUpView]


class BoardView(TypedDict):
    board: int
    home_player: str | None
    away_player: str | None
    home_colour: Colour
    game: str | None
    winner: Side | None
    reason: str | None
    ruled: bool


class FixtureView(TypedDict):
    round: int
    home: str
    home_id: str
    away: str | None
    away_id: str | None


class MatchView(FixtureView):
    home_points: int
    away_points: int
    finished: bool
    boards: list[BoardView]


class TeamScoreView(TypedDict):
    round: int
    opponent: str | None
    opponent_line: int | None
    at_home: bool
    bye: bool
    board_points: int
    conceded: int
    match_points: int
    finished: bool


class TeamStandingView(TypedDict):
    rank: int
    team: str
    team_id: str
    match_points: int
    board_points: int
    won: int
    drawn: int
    lost: int
    tiebreaks: dict[str, float]
    decided_by: str | None
    results: NotRequired[list[TeamScoreView]]  # In the cross table.


class BoardStandingView(TypedDict):
    rank: int
    player: str
    team: str
    team_id: str
    points: int
    rounds: int
    games: int


class BoardTableView(TypedDict):
    board: int
    standings: list[BoardStandingView]


class TeamsView(TypedDict):
    """What a tournament's view has besides. All are empty unless it has `boards`."""

    teams: list[TeamView]
    team_standings: list[TeamStandingView]
    next_matches: list[FixtureView]


class TeamPageView(TeamView):
    matches: list[MatchView]
    fixtures: list[FixtureView]
