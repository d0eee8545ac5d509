"""The one way that a game changes: replay, decide, append, and ask for the work that follows."""

from collections.abc import Callable, Sequence

from wyps._services.core.backend import Transaction
from wyps._services.core.job_kinds import URGENT, USUAL, WHEN_IDLE, JobKind
from wyps._services.core.streams import Replayed
from wyps._services.games import decide, seeds, slow_seats
from wyps._services.games.decide import Moment
from wyps._services.games.events import GameFact, Hold
from wyps._services.games.state import GAMES, Game
from wyps._services.players.names import is_house

Decision = Callable[[Game, Moment], Sequence[GameFact]]


def change(transaction: Transaction, id: str, decision: Decision) -> Replayed[Game]:
    game = GAMES.load(transaction.begin(), id)
    return append(transaction, id, game, decision(game.state, moment(transaction, game)))


def set_hold(transaction: Transaction, id: str, by: Hold, *, held: bool) -> Replayed[Game]:
    return change(
        transaction,
        id,
        lambda game, now: decide.hold(game, by, now) if held else decide.release(game, by),
    )


def slow_games_of(transaction: Transaction, player: str) -> list[Game]:
    """The running games that this player's vacation stops."""
    connection = transaction.begin()
    return [GAMES.load(connection, id).state for id in slow_seats.games_of(connection, player)]


def moment(transaction: Transaction, game: Replayed[Game], arrived: int | None = None) -> Moment:
    state = game.state
    stored_at = max(transaction.now, game.head.time)
    now = stored_at if arrived is None else max(min(arrived, stored_at), game.head.time)
    if state.status != "playing" or state.over_the_board:
        return Moment(now, b"")
    seed = seeds.of(transaction.reader, state)
    since = state.clock.running_since if state.clock else None
    outage = 0 if since is None else transaction.outage_between(since, now)
    return Moment(now, seed, outage, waited=stored_at - now)


def append(
    transaction: Transaction, id: str, before: Replayed[Game] | None, facts: Sequence[GameFact]
) -> Replayed[Game]:
    after = GAMES.append(transaction, id, before, facts)
    game = after.state
    if facts:
        _enqueue_what_follows(transaction, after)
    if game.allows_vacation and before and before.state.status != game.status:
        slow_seats.update(transaction.begin(), game)
    return after


def _enqueue_what_follows(transaction: Transaction, replayed: Replayed[Game]) -> None:
    game, stream, version = replayed.state, replayed.head.stream, replayed.head.version
    has_a_person = not (is_house(game.black) and is_house(game.white))
    if is_house(game.player_to_move):
        priority = WHEN_IDLE if game.terms.ladder else URGENT if has_a_person else USUAL
        transaction.enqueue(JobKind.PLAY_BOT, stream, version, priority=priority)
    if due := decide.flag_falls_at(game):
        transaction.enqueue(JobKind.WATCH_CLOCK, stream, version, due=due)
    if has_a_person and not game.terms.ladder:
        transaction.enqueue(JobKind.NOTIFY_PLAYERS, stream, version)
    if game.is_over and game.clock and has_a_person:
        # Clears away a deadline that may be days off.
        transaction.enqueue(JobKind.WATCH_CLOCK, stream, version)
    if game.is_over and game.terms.rated:
        transaction.enqueue(JobKind.RATE_GAME, stream, version)
    if game.is_over and game.terms.ladder:
        transaction.enqueue(JobKind.PAIR_LADDER, stream, version, priority=WHEN_IDLE)
    if game.is_over and game.terms.tournament:
        transaction.enqueue(JobKind.REPORT_RESULT, stream, version)
