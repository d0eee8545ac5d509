"""The score of each match, from its boards' games."""

from collections.abc import Mapping
from dataclasses import dataclass

from wyps._services.competitions.teams.events import Match
from wyps._services.competitions.teams.rounds import Board, boards_of
from wyps._services.competitions.teams.views import Side
from wyps._services.competitions.tournaments.events import Pair
from wyps._services.competitions.tournaments.state import Tournament

WIN, DRAW = 2, 1
EMPTY_BOARD = "empty-board"


@dataclass(frozen=True)
class BoardResult:
    board: Board
    game: str | None
    winner: Side | None
    # None while its game is running.
    reason: str | None
    played: bool = False
    ruled: bool = False


@dataclass(frozen=True)
class MatchResult:
    round: int
    match: Match
    boards: tuple[BoardResult, ...]
    # The home team's, then the away team's.
    board_points: tuple[int, int]
    match_points: tuple[int, int]

    @property
    def is_finished(self) -> bool:
        return all(board.reason for board in self.boards)

    @property
    def is_played(self) -> bool:
        """As FIDE has it: anything but a bye, or a match that a team forfeited whole."""
        return any(board.played for board in self.boards) or all(self.board_points)


def results_of(tournament: Tournament) -> list[list[MatchResult]]:
    """Round by round."""
    # A table of an earlier round is made by leaving out the later games.
    rounds = zip(tournament.rounds, tournament.teams.rounds, strict=False)
    return [
        [_of_match(tournament, round, match, by_black) for match in matches]
        for round, (pairs, matches) in enumerate(rounds, 1)
        for by_black in [{pair.black: pair for pair in pairs}]
    ]


def bye_worth(tournament: Tournament) -> tuple[int, int]:
    """Match points and board points: in a Swiss those of a draw, which is FIDE's rule."""
    is_swiss = tournament.terms.format == "swiss"
    return (DRAW, (tournament.terms.boards or 0) // 2) if is_swiss else (0, 0)


def _of_match(
    tournament: Tournament, round: int, match: Match, pairs: Mapping[str, Pair]
) -> MatchResult:
    if match.away is None:
        match_points, board_points = bye_worth(tournament)
        return MatchResult(round, match, (), (board_points, 0), (match_points, 0))
    boards = tuple(_of_board(tournament, board, pairs) for board in boards_of(match))
    home, away = (sum(board.winner == side for board in boards) for side in ("home", "away"))
    points = (WIN, 0) if home > away else (0, WIN) if away > home else (DRAW, DRAW)
    # Two teams that win no board have both lost, so that staying away earns nothing.
    counts = home + away > 0 and all(board.reason for board in boards)
    return MatchResult(round, match, boards, (home, away), points if counts else (0, 0))


def _of_board(tournament: Tournament, board: Board, pairs: Mapping[str, Pair]) -> BoardResult:
    if not (board.home and board.away):
        present: Side | None = "home" if board.home else "away" if board.away else None
        return BoardResult(board, None, present, EMPTY_BOARD)
    game = pairs[board.seats[0] or ""].game
    if (result := tournament.results.get(game or "")) is None:
        return BoardResult(board, game, None, None)
    winner: Side = "home" if result.winner == board.home_colour else "away"
    ruled = game in tournament.before_rulings
    return BoardResult(board, game, result.winner and winner, result.reason, result.played, ruled)
