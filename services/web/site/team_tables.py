"""What the pages of every tournament show in place of players, if it is played by teams."""

from collections.abc import Sequence

from wyps._services.competitions.teams.events import Match
from wyps._services.competitions.teams.rounds import boards_of
from wyps._services.competitions.teams.views import (
    BoardView,
    FixtureView,
    MatchView,
    TeamStandingView,
)
from wyps._services.competitions.tournaments import queries
from wyps._services.competitions.tournaments.views import TournamentView
from wyps._services.web.site.long_tables import ROWS_ON_A_PAGE, LongTable
from wyps._services.web.site.snapshots import Snapshot


def standings(
    snapshot: Snapshot, tournament: TournamentView, round: int | None, as_played: bool
) -> Sequence[TeamStandingView]:
    if round is None and not as_played:
        return tournament["team_standings"]
    return snapshot.read(queries.table_after, tournament["id"], round, as_played)["team_standings"]


def matches(tournament: TournamentView, round: int) -> LongTable[MatchView]:
    def players_in(match: MatchView) -> list[str | None]:
        return [
            p for board in match["boards"] for p in (board["home_player"], board["away_player"])
        ]

    listed = _matches_of(tournament, round)
    return LongTable(listed, players_in, size=ROWS_ON_A_PAGE // (tournament["boards"] or 1))


def proposed(tournament: TournamentView) -> list[tuple[FixtureView, list[BoardView]]]:
    """The next round's matches, each with its boards as they stand."""
    empty = (None,) * (tournament["boards"] or 0)
    line_ups = {
        team["id"]: tuple(team["line_ups"][0]["players"])
        for team in tournament["teams"]
        if team["line_ups"]
    }

    def boards(fixture: FixtureView) -> list[BoardView]:
        home, away = fixture["home_id"], fixture["away_id"]
        match = Match(home, away, line_ups.get(home, empty), line_ups.get(away or "", empty))
        return [
            BoardView(
                board=board.number,
                home_player=board.home,
                away_player=board.away,
                home_colour=board.home_colour,
                game=None,
                winner=None,
                reason=None,
                ruled=False,
            )
            for board in boards_of(match)
        ]

    return [(fixture, boards(fixture)) for fixture in tournament["next_matches"]]


def team_names(tournament: TournamentView, round: int) -> dict[str, str]:
    """By player, for all who are on a board in that round."""
    return {
        player: team
        for match in _matches_of(tournament, round)
        for board in match["boards"]
        for player, team in (
            (board["home_player"], match["home"]),
            (board["away_player"], match["away"]),
        )
        if player and team
    }


def unopposed(tournament: TournamentView, round: int) -> list[str]:
    """Those who face an empty board, and so have no game."""
    return [
        player
        for match in _matches_of(tournament, round)
        for board in match["boards"]
        if not board["game"] and (player := board["home_player"] or board["away_player"])
    ]


def _matches_of(tournament: TournamentView, round: int) -> list[MatchView]:
    return tournament["rounds"][round - 1]["matches"] if round else []
