"""Teams, matches and tables as they are shown, with ids and hashes in place of names."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from wyps._services.competitions.teams import formats, rounds, standings
from wyps._services.competitions.teams.events import Match
from wyps._services.competitions.teams.results import MatchResult, results_of
from wyps._services.competitions.teams.state import Teams
from wyps._services.competitions.teams.views import (
    BoardStandingView,
    BoardTableView,
    BoardView,
    FixtureView,
    LineUpView,
    MatchView,
    TeamScoreView,
    TeamStandingView,
    TeamsView,
    TeamView,
)
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.competitions.tournaments.views import TournamentView


def describe(tournament: Tournament) -> TeamsView:
    listed = squads(tournament.teams, standings.ratings_of(tournament), tournament.terms.boards)
    return TeamsView(
        teams=[{**team, "line_ups": _line_ups(tournament, team["id"])} for team in listed],
        team_standings=table(tournament),
        next_matches=fixtures(tournament, len(tournament.rounds) + 1),
    )


def squads(teams: Teams, ratings: Mapping[str, int], boards: int | None) -> list[TeamView]:
    return [
        TeamView(
            id=id,
            name=team.name,
            captain=team.captain,
            players=list(team.players),
            club=team.club,
            status=team.status,
            rating=teams.strength(id, ratings, boards or 1),
            line_ups=[],
        )
        for id, team in teams.by_id.items()
    ]


def _line_ups(tournament: Tournament, id: str) -> list[LineUpView]:
    team, coming = tournament.teams.by_id[id], len(tournament.rounds) + 1
    return [
        LineUpView(
            round=round,
            players=list(rounds.line_up(tournament, id, round)),
            named=round in team.line_ups,
        )
        for round in sorted({coming, *team.line_ups})
        if team.status == "entered" and not tournament.is_over
        if coming <= round <= (tournament.planned_rounds or round)
    ]


def fixtures(tournament: Tournament, round: int) -> list[FixtureView]:
    """Of a round to come, if they are known."""
    teams = tournament.teams
    if not teams.seeding or tournament.is_over or round > (tournament.planned_rounds or 0):
        return []
    drawn: Sequence[Match] = teams.drawn or () if round == len(tournament.rounds) + 1 else ()
    if tournament.terms.format == "round-robin":
        drawn = formats.fixtures(tournament, round)
    return [_fixture(teams, round, match) for match in drawn]


def _fixture(teams: Teams, round: int, match: Match) -> FixtureView:
    return FixtureView(
        round=round,
        home=teams.by_id[match.home].name,
        home_id=match.home,
        away=match.away and teams.by_id[match.away].name,
        away_id=match.away,
    )


def matches(tournament: Tournament) -> list[list[MatchView]]:
    """For each round. In a tournament of players, each is empty."""
    played = [[_match(tournament.teams, r) for r in each] for each in results_of(tournament)]
    return played or [[] for _ in tournament.rounds]


def _match(teams: Teams, result: MatchResult) -> MatchView:
    boards = [
        BoardView(
            board=each.board.number,
            home_player=each.board.home,
            away_player=each.board.away,
            home_colour=each.board.home_colour,
            game=each.game,
            winner=each.winner,
            reason=each.reason,
            ruled=each.ruled,
        )
        for each in result.boards
    ]
    return {
        **_fixture(teams, result.round, result.match),
        "home_points": result.board_points[0],
        "away_points": result.board_points[1],
        "finished": result.is_finished,
        "boards": boards,
    }


def table(tournament: Tournament, with_results: bool = False) -> list[TeamStandingView]:
    rows, teams = standings.team_standings(tournament), tournament.teams.by_id
    lines = {row.team: line for line, row in enumerate(rows, 1)}

    def result(score: standings.TeamScore) -> TeamScoreView:
        return TeamScoreView(
            round=score.round,
            opponent=score.opponent and teams[score.opponent].name,
            opponent_line=lines.get(score.opponent or ""),
            at_home=score.at_home,
            bye=score.is_bye,
            board_points=score.board_points,
            conceded=score.conceded,
            match_points=score.match_points,
            finished=score.finished,
        )

    def view(row: standings.TeamStanding) -> TeamStandingView:
        won, drawn, lost = row.record
        shown = TeamStandingView(
            rank=row.rank,
            team=teams[row.team].name,
            team_id=row.team,
            match_points=row.match_points,
            board_points=row.board_points,
            won=won,
            drawn=drawn,
            lost=lost,
            tiebreaks=row.tiebreaks,
            decided_by=row.decided_by,
        )
        return {**shown, "results": list(map(result, row.scores))} if with_results else shown

    return list(map(view, rows))


def by_board(tournament: Tournament) -> list[BoardTableView]:
    """Each board's table: most points first, and among equals those who needed fewer rounds."""
    boards: dict[int, dict[str, Counter[str]]] = {
        number: defaultdict(Counter) for number in range(1, (tournament.terms.boards or 0) + 1)
    }
    for result in (each for round in results_of(tournament) for m in round for each in m.boards):
        for side, player in (("home", result.board.home), ("away", result.board.away)):
            if player and result.reason:
                won = result.winner == side
                boards[result.board.number][player].update(
                    points=won, rounds=1, games=result.played
                )
    return [
        BoardTableView(board=number, standings=_board_table(tournament.teams, tallies))
        for number, tallies in boards.items()
    ]


def _board_table(teams: Teams, tallies: Mapping[str, Counter[str]]) -> list[BoardStandingView]:
    keys = {player: (-tally["points"], tally["rounds"]) for player, tally in tallies.items()}
    order = sorted(keys.values())
    return [
        BoardStandingView(
            rank=order.index(keys[player]) + 1,
            player=player,
            team=teams.by_id[teams.played_for[player]].name,
            team_id=teams.played_for[player],
            points=int(tallies[player]["points"]),
            rounds=tallies[player]["rounds"],
            games=int(tallies[player]["games"]),
        )
        for player in sorted(keys, key=keys.__getitem__)
    ]


def rank_of(tournament: TournamentView, player: str) -> int | None:
    """That of the team that they played for, if any."""
    ranks = {row["team_id"]: row["rank"] for row in tournament["team_standings"]}
    for match in (match for round in tournament["rounds"] for match in round["matches"]):
        for board in match["boards"]:
            if player in (board["home_player"], board["away_player"]):
                at_home = player == board["home_player"]
                return ranks[match["home_id"] if at_home else match["away_id"] or ""]
    return None
