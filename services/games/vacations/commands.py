"""Starting and ending a vacation, with all of the player's slow clocks, in one transaction."""

from collections.abc import Callable

from wyps._events import store
from wyps._services.core.backend import Transaction
from wyps._services.core.job_kinds import JobKind
from wyps._services.core.refusals import StateConflict
from wyps._services.core.streams import Replayed
from wyps._services.games import changes as games
from wyps._services.games.vacations import decide
from wyps._services.games.vacations.events import VacationFact
from wyps._services.games.vacations.queries import outage_while_away
from wyps._services.games.vacations.state import VACATIONS, Vacations
from wyps._services.notices import commands as notices


def start(transaction: Transaction, player: str) -> None:
    _change(transaction, player, lambda state, _: decide.start(state, transaction.now))


def start_automatically(transaction: Transaction, player: str) -> None:
    _change(
        transaction, player, lambda state, _: decide.start_automatically(state, transaction.now)
    )


def end(transaction: Transaction, player: str) -> None:
    for game in games.slow_games_of(transaction, player):
        if (
            game.player_to_move == player
            and game.clock
            and not game.clock.left(game.position.to_move)
        ):
            raise StateConflict(f"you have no time left in game {game.id}: move there first")
    _change(transaction, player, decide.end)


def end_if_automatic(transaction: Transaction, player: str) -> None:
    _change(
        transaction,
        player,
        lambda state, outage: decide.end(state, outage) if state.began_automatically else [],
    )


def choose_automatic(transaction: Transaction, player: str, allowed: bool) -> None:
    _change(transaction, player, lambda state, _: decide.choose_automatic(state, allowed))


def watch(transaction: Transaction, stream: str) -> None:
    """End the vacation when the allowance is used up."""
    _change(
        transaction,
        VACATIONS.id_of(stream),
        lambda state, outage: (
            [] if state.left(transaction.now, outage) else decide.end(state, outage)
        ),
    )


def is_away(transaction: Transaction, player: str) -> bool:
    """The answer holds until the transaction ends, so a game that starts now is not missed."""
    return _state(_locked(transaction, player)).away_since is not None


def _change(
    transaction: Transaction, player: str, decision: Callable[[Vacations, int], list[VacationFact]]
) -> None:
    before = _locked(transaction, player)
    outage = outage_while_away(transaction.begin(), _state(before), transaction.now)
    facts = decision(_state(before), outage)
    after = VACATIONS.append(transaction, player, before, facts) if facts else before
    if after is None:
        return
    state, head = after.state, after.head
    away = state.away_since is not None
    if state.away_since != _state(before).away_since:
        for game in games.slow_games_of(transaction, player):
            if colour := game.colour_of(player):
                games.set_hold(transaction, game.id, colour, held=away)
        if state.began_automatically:
            notices.notify(transaction, player, "vacation-started", head.stream, head.version)
    if away:
        due = transaction.now + state.left(transaction.now, outage)
        transaction.enqueue(JobKind.WATCH_VACATION, head.stream, head.version, due=due)


def _locked(transaction: Transaction, player: str) -> Replayed[Vacations] | None:
    store.lock(transaction.begin(), VACATIONS.stream(player))
    return VACATIONS.find(transaction.begin(), player)


def _state(replayed: Replayed[Vacations] | None) -> Vacations:
    return replayed.state if replayed else Vacations()
