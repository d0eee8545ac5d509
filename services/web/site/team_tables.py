"""What the pages of every tournament show in place of players, if it is played by teams."""

from collections.abc import Sequence

from wyps._services.competitions.teams.views import MatchView, TeamStandingView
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

    listed = tournament["rounds"][round - 1]["matches"] if round else []
    return LongTable(listed, players_in, size=ROWS_ON_A_PAGE // (tournament["boards"] or 1))
