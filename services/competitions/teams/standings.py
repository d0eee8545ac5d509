"""The teams' table: match points, board points, and then the organiser's tie-breaks."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial

from wyps._services.competitions.teams.results import DRAW, WIN, MatchResult, results_of
from wyps._services.competitions.tournaments.ranking import Criterion, ranked
from wyps._services.competitions.tournaments.scores import Score
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.competitions.tournaments.tiebreaks import TieBreaks


@dataclass(frozen=True)
class TeamScore:
    """One team's match, bye or absence."""

    round: int
    opponent: str | None = None
    at_home: bool = False
    is_bye: bool = False
    board_points: int = 0
    conceded: int = 0
    match_points: int = 0
    played: bool = False
    finished: bool = True


@dataclass
class TeamStanding:
    team: str
    scores: list[TeamScore]
    rank: int = 1
    tiebreaks: dict[str, float] = field(default_factory=dict)
    decided_by: str | None = None

    @property
    def match_points(self) -> int:
        return sum(score.match_points for score in self.scores)

    @property
    def board_points(self) -> int:
        return sum(score.board_points for score in self.scores)

    @property
    def record(self) -> tuple[int, int, int]:
        """Matches won, drawn and lost."""
        count = Counter(s.match_points for s in self.scores if s.opponent and s.finished)
        return count[WIN], count[DRAW], count[0]


def seeding(tournament: Tournament) -> tuple[str, ...]:
    """Before the start, as it would be. Teams of equal strength keep the order of entry."""
    teams, boards, ratings = tournament.teams, tournament.terms.boards or 0, ratings_of(tournament)
    by_strength = sorted(teams.active(), key=lambda id: -teams.strength(id, ratings, boards))
    return teams.seeding or tuple(by_strength)


def ratings_of(tournament: Tournament) -> dict[str, int]:
    return {player: tournament.entrants[player].rating for player in tournament.active()}


def team_standings(tournament: Tournament) -> list[TeamStanding]:
    """Teams that cannot be parted share a rank, and are listed by seed."""
    if not tournament.terms.boards:
        return []
    rounds = [dict(each for r in round for each in _scores(r)) for round in results_of(tournament)]
    rows = {
        team: TeamStanding(team, [by.get(team, TeamScore(n)) for n, by in enumerate(rounds, 1)])
        for team in seeding(tournament)
    }
    scores = {team: list(map(_in_match_points, row.scores)) for team, row in rows.items()}
    measures = TieBreaks(scores, swiss=tournament.terms.format == "swiss", win=WIN)
    criteria: dict[str, Criterion] = {
        "match-points": lambda _: measures.points,
        "board-points": lambda tied: {team: rows[team].board_points for team in tied},
    }
    criteria |= {name: partial(measures.values, name) for name in tournament.terms.tiebreaks}
    return ranked(rows, criteria)


def _scores(result: MatchResult) -> list[tuple[str, TeamScore]]:
    teams = result.match.home, result.match.away
    return [
        (
            team,
            TeamScore(
                result.round,
                opponent=teams[1 - side],
                at_home=side == 0,
                is_bye=result.match.away is None,
                board_points=result.board_points[side],
                conceded=result.board_points[1 - side],
                match_points=result.match_points[side],
                played=result.is_played,
                finished=result.is_finished,
            ),
        )
        for side, team in enumerate(teams)
        if team
    ]


def _in_match_points(score: TeamScore) -> Score:
    return Score(
        score.round,
        score.opponent,
        points=score.match_points,
        played=score.played,
        finished=score.finished,
    )


def places_on_podium(tournament: Tournament) -> dict[str, int]:
    """Of the first three teams that scored, each player who was on a board, with its rank."""
    teams, entrants = tournament.teams, tournament.entrants
    return {
        player: row.rank
        for row in (team_standings(tournament) if tournament.status == "finished" else ())
        if row.rank <= 3 and row.board_points and teams.by_id[row.team].status != "removed"
        for player, team in teams.played_for.items()
        if team == row.team and entrants[player].status not in ("removed", "no-shows")
    }
