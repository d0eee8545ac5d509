"""What a director does about games at real boards. Each gives the facts to store, or none."""

from wyps._engine.board import Colour
from wyps._services.competitions.acts import Act
from wyps._services.competitions.tournaments.directing import require_open_to_rulings
from wyps._services.competitions.tournaments.events import (
    GameTakenToBoard,
    Result,
    ResultRecorded,
    TournamentFact,
)
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.core.refusals import StateConflict
from wyps._services.games.real_boards import REPORTED
from wyps._services.players.names import is_house


def take_to_board(
    tournament: Tournament, act: Act, game: str, table: int | None
) -> list[TournamentFact]:
    pair = tournament.pair_of(game)
    if tournament.is_over_the_board(game):
        return []
    if game in tournament.results:
        raise StateConflict("that game is over")
    if is_house(pair.black) or is_house(pair.white):
        raise StateConflict("a house bot cannot play at a real board")
    return [GameTakenToBoard(game, table, act)]


def require_open_to_reports(tournament: Tournament, game: str) -> None:
    require_open_to_rulings(tournament, game)
    if tournament.imported_at:
        raise StateConflict("this result was imported: a director corrects it by a ruling")
    if not tournament.is_over_the_board(game):
        raise StateConflict(
            "this game is played online: a director can move it to a real board, or rule on it"
        )


def enter_result(
    tournament: Tournament,
    act: Act,
    game: str,
    moved: tuple[Colour, ...],
    winner: Colour,
    forfeit: bool,
) -> list[TournamentFact]:
    """It stands at once, and replaces any other. `moved` is who had moved online."""
    require_open_to_reports(tournament, game)
    known = tournament.results.get(game)
    if known and (known.winner, known.played) == (winner, not forfeit):
        return []
    result = Result(winner, "forfeit" if forfeit else REPORTED, not forfeit, moved)
    return [ResultRecorded(game, result, act)]
