"""Reporting who won at a real board."""

from wyps._engine.board import COLOURS, Colour, opponent
from wyps._services.competitions import commands as competitions
from wyps._services.competitions.calls import commands as calls
from wyps._services.competitions.real_boards import decide
from wyps._services.competitions.tournaments import commands as tournaments
from wyps._services.competitions.tournaments import effects
from wyps._services.competitions.tournaments.events import ResultRecorded, TournamentFact
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.core.backend import Transaction
from wyps._services.core.refusals import NotAllowed
from wyps._services.core.streams import Replayed
from wyps._services.games import queries as games
from wyps._services.games import real_boards
from wyps._services.games.state import GAMES, Game
from wyps._services.notices import commands as notices

_DISAGREEMENT = "The reports of this game's result disagree."
_PLEASE_CONFIRM = "confirm-result"


def report(
    transaction: Transaction,
    id: str,
    caller: str,
    game: str,
    winner: Colour,
    *,
    forfeit: bool = False,
    reason: str | None = None,
) -> Replayed[Tournament]:
    """A director's report stands at once, and a player's when the opponent's agrees."""

    def decision(tournament: Tournament) -> list[TournamentFact]:
        pair = tournament.pair_of(tournament.replays.get(game, game))
        if caller not in (pair.black, pair.white, *tournament.directors):
            raise NotAllowed("only a player of this game, or a director, can report its result")
        decide.require_open_to_reports(tournament, game)
        before = games.current(transaction.begin(), game)
        if caller in tournament.directors:
            act = competitions.act_in(transaction, tournament, caller, reason)
            calls.close_about(transaction.begin(), game, _DISAGREEMENT)
            moved = effects.result_of(before).moved
            return decide.enter_result(tournament, act, game, moved, winner, forfeit)
        if forfeit:
            raise NotAllowed("only a director can give a forfeit: call one")
        after = _as_player(transaction, tournament, before, caller, winner)
        is_new = after.is_over and game not in tournament.results
        return [ResultRecorded(game, effects.result_of(after))] if is_new else []

    changed = tournaments.change(transaction, id, decision)
    if caller in changed.state.directors and not forfeit:
        # A director who plays has thereby confirmed their own game.
        stands = games.current(transaction.begin(), game)
        if (colour := stands.colour_of(caller)) and stands.reason in real_boards.PLAYED:
            real_boards.report(transaction, game, colour, winner)
    _ask_to_confirm(transaction, changed, games.current(transaction.begin(), game), caller)
    return changed


def _ask_to_confirm(
    transaction: Transaction, tournament: Replayed[Tournament], game: Game, reporter: str
) -> None:
    """Those whose word is still needed. Each is asked once for each winner that is named."""
    connection, stream = transaction.begin(), GAMES.stream(game.id)
    said = game.winner or next(filter(None, game.reports), None)
    is_needed = not game.is_over or (game.terms.rated and game.reason in real_boards.PLAYED)
    occasion = COLOURS.index(said) if said else 0
    notices.settle(connection, stream, _PLEASE_CONFIRM, occasion=1 - occasion)
    for colour in COLOURS:
        player, report = game.player(colour), game.report_of(colour)
        has_answered = player == reporter or report == said or (report and not game.is_over)
        if player and is_needed and said and not has_answered:
            details = {
                "other": reporter,
                "title": tournament.state.terms.name,
                "verdict": "won" if colour == said else "lost",
            }
            notices.notify(transaction, player, _PLEASE_CONFIRM, stream, occasion, **details)
        elif player:
            notices.settle(connection, stream, _PLEASE_CONFIRM, to=player)


def _as_player(
    transaction: Transaction, tournament: Tournament, game: Game, player: str, winner: Colour
) -> Game:
    colour = game.colour_of(player)
    assert colour
    after = real_boards.report(transaction, game.id, colour, winner)
    if after.reports == game.reports:
        return after
    if (after.winner or after.report_of(opponent(colour))) not in (None, winner):
        calls.call(transaction, tournament, player, game.id, _DISAGREEMENT)
    elif opponent(winner) not in after.reports:
        calls.close_about(transaction.begin(), game.id, _DISAGREEMENT)
    return after
