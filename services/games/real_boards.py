"""Games at a real board. They have no moves and no clock: people say who won."""

from wyps._engine.board import Colour
from wyps._services.core.backend import Transaction
from wyps._services.core.refusals import StateConflict
from wyps._services.games import decide, slow_seats
from wyps._services.games.changes import append, change
from wyps._services.games.decide import Moment
from wyps._services.games.events import (
    GameCreated,
    GameFact,
    ResultImported,
    ResultReported,
    TakenToBoard,
)
from wyps._services.games.state import GAMES, Game

REPORTED = "reported"
IMPORTED = "imported"
# The reasons that say that somebody won by playing.
PLAYED = (REPORTED, IMPORTED, "ruling")


def after_taking(game: Game, moment: Moment) -> list[GameFact]:
    """The seed is revealed, so that the draws until now can be checked."""
    if game.is_over:
        raise decide.over(game)
    return [] if game.over_the_board else [TakenToBoard(moment.seed.hex())]


def after_report(game: Game, by: Colour, winner: Colour) -> list[GameFact]:
    """A player may change their word, unless it has confirmed the result that stands."""
    if game.report_of(by) == winner:
        return []
    if game.is_imported:
        raise StateConflict("this result was imported: only a director can correct it")
    if game.is_over and not (game.winner and game.reason in PLAYED):
        raise StateConflict(f"{decide.over(game)}; if that is wrong, call the director")
    if game.is_over and game.report_of(by) == game.winner:
        raise StateConflict("you have confirmed the result: only a director can correct it now")
    facts: list[GameFact] = [ResultReported(by, winner)]
    if GAMES.evolve(game, facts[0], 0).agreed_winner:
        facts += decide.end(game, winner, REPORTED, Moment(0, b""))
    return facts


def is_confirmed(game: Game) -> bool:
    """Whether both players stand by the result. Nobody is asked about an imported one."""
    is_agreed = game.is_imported or game.agreed_winner == game.winner
    return game.winner is not None and game.reason in PLAYED and is_agreed


def create(transaction: Transaction, id: str, terms: GameCreated) -> None:
    if not GAMES.find(transaction.begin(), id):
        append(transaction, id, None, [terms, TakenToBoard()])


def create_finished(
    transaction: Transaction, id: str, terms: GameCreated, result: ResultImported
) -> None:
    """No job follows: its tournament has the result, and the caller rates games in their order."""
    GAMES.append(transaction, id, None, [terms, result])


def take_to_board(transaction: Transaction, id: str) -> None:
    slow_seats.update(transaction.begin(), change(transaction, id, after_taking).state)


def report(transaction: Transaction, id: str, by: Colour, winner: Colour) -> Game:
    return change(transaction, id, lambda game, _: after_report(game, by, winner)).state
