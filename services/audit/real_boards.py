"""Judging games that have no moves to judge: those at real boards, and imported ones."""

from collections import Counter

from wyps._events import fair_bag
from wyps._services.audit.findings import Fault, require
from wyps._services.competitions.tournaments.events import ResultsImported
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.games import real_boards
from wyps._services.games.events import (
    GameEnded,
    GameFact,
    GameRuled,
    ResultImported,
    ResultReported,
    TakenToBoard,
)
from wyps._services.games.state import Game

_BY_A_DIRECTOR = (real_boards.REPORTED, "ruling", "forfeit")
_WITH_NO_WINNER = ("abandoned", "cancelled", "superfluous", "annulled", "deadline")


def judge(game: Game, fact: GameFact) -> None:
    """An event that takes a game to a real board, or any that follows."""
    require(game.terms.tournament, "a game outside a tournament has no real board")
    match fact:
        case TakenToBoard():
            require(not (game.over_the_board or game.is_over), "the game is not online any more")
            commitment = fact.seed and fair_bag.commitment(bytes.fromhex(fact.seed))
            is_promised = commitment == game.commitment
            require(is_promised, "its seed is not the one that the server committed to")
        case ResultImported():
            require(game.status == "invited", "the game had begun here")
            _judge_reason(fact.winner, fact.reason, (real_boards.IMPORTED, "forfeit"))
        case ResultReported():
            require(game.over_the_board, "the game is not played at a real board")
            is_new = fact in real_boards.after_report(game, fact.by, fact.winner)
            require(is_new, "that player had said so already")
        case GameEnded():
            require(game.status == "playing", "the game is not being played at this point")
            require(not (fact.ending.seed or fact.outage), "a real board has no bag or clock here")
            outcome = (fact.ending.winner, fact.ending.reason)
            is_as_agreed = outcome == (game.agreed_winner, real_boards.REPORTED)
            require(is_as_agreed or not game.agreed_winner, "the players agreed on another result")
            _judge_reason(*outcome, _BY_A_DIRECTOR)
        case GameRuled():
            require(game.is_over, "only a game that has been played can have its result changed")
            _judge_reason(fact.winner, fact.reason, _BY_A_DIRECTOR)
        case _:
            raise Fault("a game at a real board has no moves and no clock")


def _judge_reason(winner: str | None, reason: str, allowed: tuple[str, ...]) -> None:
    is_right = reason in allowed or (reason in _WITH_NO_WINNER and not winner)
    require(is_right, f"it gives a false result: nothing here ends the game by {reason}")


def judge_import(before: Tournament, fact: ResultsImported) -> None:
    is_empty = before.status == "open" and not before.entrants
    require(is_empty and before.terms.over_the_board, "this tournament was to be played here")
    field = {past.player for past in fact.players}
    require(len(field) == len(fact.players), "a player is listed twice")
    for games in fact.rounds:
        meetings = [frozenset(filter(None, (g.pair.black, g.pair.white))) for g in games]
        # Only a knockout match has several games in one round.
        counted = set(meetings) if before.terms.format == "knockout" else meetings
        seated = Counter(player for meeting in counted for player in meeting)
        require(seated.keys() <= field, "a game has a player who is not listed")
        require(max(seated.values(), default=1) == 1, "a player has two games in one round")
        for game in games:
            is_whole = bool(game.pair.white) == bool(game.pair.game) == bool(game.result)
            require(is_whole, "a game has no result")
