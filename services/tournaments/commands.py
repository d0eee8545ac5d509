"""Changing a tournament, and starting and forfeiting its games in the same transaction."""

from collections.abc import Callable, Sequence

from engine.board import COLOURS
from events import store
from services.core.backend import Transaction
from services.core.streams import Replayed
from services.core.work import Work
from services.games import commands as games
from services.games import decide as game_rules
from services.ratings import commands as ratings
from services.tournaments import decide
from services.tournaments.events import RoundPaired, TournamentCreated, TournamentFact
from services.tournaments.state import TOURNAMENTS, Tournament


def create(
    transaction: Transaction, id: str, terms: Callable[[], TournamentCreated], bots: Sequence[str]
) -> Replayed[Tournament]:
    if existing := TOURNAMENTS.find(transaction.connection, id):
        return existing
    tournament = TOURNAMENTS.append(transaction, id, None, [terms()])
    for bot in bots:
        tournament = join(transaction, id, bot)
    return tournament


def join(transaction: Transaction, id: str, player: str) -> Replayed[Tournament]:
    def enter(tournament: Tournament) -> list[TournamentFact]:
        rating = ratings.points_of(transaction.connection, player, tournament.terms.variant)
        return decide.enter(tournament, player, rating)

    return _change(transaction, id, enter)


def withdraw(transaction: Transaction, id: str, player: str) -> Replayed[Tournament]:
    return _change(transaction, id, lambda tournament: decide.withdraw(tournament, player))


def start(transaction: Transaction, id: str, player: str) -> Replayed[Tournament]:
    return _change(transaction, id, lambda tournament: decide.start(tournament, player))


def report_result(transaction: Transaction, game_stream: str) -> None:
    game = games.current(transaction, game_stream)
    if game.terms.tournament and (reason := game.reason):
        _change(
            transaction,
            game.terms.tournament,
            lambda tournament: decide.record(tournament, game.id, game.winner, reason),
        )


def advance(transaction: Transaction, stream: str) -> None:
    _change(transaction, TOURNAMENTS.id_of(stream), decide.advance)


def _change(
    transaction: Transaction, id: str, decision: Callable[[Tournament], list[TournamentFact]]
) -> Replayed[Tournament]:
    store.lock(transaction.connection, TOURNAMENTS.stream(id))
    before = TOURNAMENTS.load(transaction.connection, id)
    facts = decision(before.state)
    after = TOURNAMENTS.append(transaction, id, before, facts)
    tournament, terms = after.state, after.state.terms
    for fact in facts:
        for pair in fact.pairs if isinstance(fact, RoundPaired) else ():
            if pair.game:
                game = game_rules.create(
                    terms.variant,
                    terms.size,
                    pair.black,
                    pair.white,
                    rated=terms.rated,
                    clock=terms.clock,
                    tournament=id,
                )
                games.create(transaction, pair.game, game)
    for pair in tournament.unfinished():
        seats = zip(COLOURS, (pair.black, pair.white), strict=True)
        absent = [colour for colour, player in seats if player in tournament.withdrawn]
        if absent and pair.game:
            games.forfeit(transaction, pair.game, absent)
    if tournament.status == "playing" and not tournament.unfinished():
        transaction.ask(Work.ADVANCE_TOURNAMENT, after.head.stream, after.head.version)
    return after
