"""What players, tournaments and deadlines do to a game."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from wyps._engine.board import COLOURS, Colour, opponent
from wyps._events import fair_bag
from wyps._events.event import Head
from wyps._services.core import bot_capacity, outages
from wyps._services.core.backend import Transaction
from wyps._services.core.job_kinds import JobKind
from wyps._services.core.streams import Replayed
from wyps._services.games import consent, decide, seeds
from wyps._services.games.changes import append, change, moment, set_hold
from wyps._services.games.decide import Moment
from wyps._services.games.events import DeclineCause, GameCreated, GameFact
from wyps._services.games.state import GAMES, Game
from wyps._services.games.vacations import commands as vacations
from wyps._services.players.names import is_house

_LOOK_AGAIN_MS = 200


@dataclass(frozen=True)
class MoveOutcome:
    game: Replayed[Game]
    # The move's event; or, if the move came too late, the one in which the flag fell.
    event: Head
    is_new: bool
    late: "Lateness | None" = None


@dataclass(frozen=True)
class Lateness:
    arrived: int
    deadline: int


def create(transaction: Transaction, id: str, terms: GameCreated, delay: int = 0) -> Replayed[Game]:
    """Play starts at once, unless a person has to accept first. The clocks wait for `delay`."""
    if existing := GAMES.find(transaction.begin(), id):
        return existing
    black, white = terms.black, terms.white
    is_a_challenge = terms.creator and not (terms.tournament or terms.ladder)
    if is_a_challenge and (is_house(black) or is_house(white)):
        bot_capacity.require_room_for_a_game(transaction.begin())
    game = append(transaction, id, None, [terms])
    if black and white and (terms.tournament or is_house(black) or is_house(white)):
        return _start(
            transaction, game, lambda seed: decide.start(game.state, black, white, seed, delay)
        )
    return game


def accept(transaction: Transaction, id: str, player: str) -> Replayed[Game]:
    game = GAMES.load(transaction.begin(), id)
    consent.require_may_accept(transaction.begin(), game.state, player)
    return _start(transaction, game, lambda seed: decide.accept(game.state, player, seed))


def decline(
    transaction: Transaction, id: str, player: str, cause: DeclineCause | None = None
) -> Replayed[Game]:
    return change(transaction, id, lambda game, _: decide.decline(game, player, cause))


def cancel(transaction: Transaction, id: str, player: str) -> Replayed[Game]:
    return change(transaction, id, lambda game, _: decide.cancel(game, player))


def play(
    transaction: Transaction,
    id: str,
    player: str,
    text: str,
    ply: int,
    thinking: int = 0,
    received: float | None = None,
    loaded: Replayed[Game] | None = None,
    effort: int | None = None,
) -> MoveOutcome:
    """`thinking` is what a house bot is charged. `received` is the move's `time.monotonic()`."""
    game = loaded or GAMES.load(transaction.reader, id)
    # Only the wait is measured here, so that the time itself is still Postgres's.
    arrived = transaction.now - (int(1000 * (time.monotonic() - received)) if received else 0)
    is_past = ply < game.state.ply or game.state.is_over
    if is_past and (known := _earlier_outcome(transaction, game, player, text, ply, arrived)):
        return known
    game, now = _start_vacation_if_flagged(transaction, game, arrived)
    facts = decide.move(game.state, player, text, ply, now, thinking, effort)
    moved = append(transaction, id, game, facts)
    if deadline := decide.missed_deadline(game.state, player, ply, facts[0]):
        return MoveOutcome(moved, moved.head, is_new=True, late=Lateness(now.now, deadline))
    if game.state.clock and game.state.position.to_move in game.state.clock.holds:
        vacations.end_if_automatic(transaction, player)
        return MoveOutcome(GAMES.load(transaction.begin(), id), moved.head, is_new=True)
    return MoveOutcome(moved, moved.head, is_new=True)


def _earlier_outcome(
    transaction: Transaction, game: Replayed[Game], player: str, text: str, ply: int, arrived: int
) -> MoveOutcome | None:
    """If this very move is stored already, or the player's flag fell while they owed it."""
    steps = GAMES.steps(transaction.begin(), game.state.id)
    for (_, _, before), (event, fact, after) in pairwise(steps):
        is_that_ply = (before.state.ply, after.state.ply) == (ply, ply + 1)
        if is_that_ply and decide.repeats(before.state, player, text, after.state.moves[ply]):
            return MoveOutcome(game, after.head, is_new=False)
        deadline = decide.missed_deadline(before.state, player, ply, fact)
        # A forfeit before the deadline had another cause, such as a withdrawal.
        if deadline and deadline <= event.time:
            return MoveOutcome(game, after.head, is_new=False, late=Lateness(arrived, deadline))
    return None


def resign(transaction: Transaction, id: str, player: str) -> Replayed[Game]:
    game, now = _start_vacation_if_flagged(transaction, GAMES.load(transaction.begin(), id))
    return append(transaction, id, game, decide.resign(game.state, player, now))


def forfeit(transaction: Transaction, id: str, absent: Sequence[Colour]) -> Game:
    """End a running game against the one who is absent; with no winner if both are."""
    winner, reason = (opponent(absent[0]), "forfeit") if len(absent) == 1 else (None, "abandoned")
    return end(transaction, id, winner, reason)


def end(transaction: Transaction, id: str, winner: Colour | None, reason: str) -> Game:
    """A game that is over already keeps its result."""
    return change(transaction, id, lambda game, now: decide.end(game, winner, reason, now)).state


def end_on_time_left(transaction: Transaction, id: str, reason: str) -> Game:
    def settle(game: Game, now: Moment) -> list[GameFact]:
        return decide.end(game, decide.ahead_on_time(game, now), reason, now)

    return change(transaction, id, settle).state


def rule(transaction: Transaction, id: str, winner: Colour | None, reason: str) -> None:
    """Give a game this result, whether it is running or over."""
    change(transaction, id, lambda game, now: decide.rule(game, winner, reason, now))


def add_time(transaction: Transaction, id: str, colours: Sequence[Colour], amount: int) -> None:
    change(transaction, id, lambda game, _: decide.add_time(game, colours, amount))


def stop_clocks(transaction: Transaction, id: str, *, stopped: bool) -> None:
    set_hold(transaction, id, "director", held=stopped)


def stop_clocks_as_of(transaction: Transaction, id: str, time: int) -> None:
    """All that has passed since then is credited, as an outage is."""

    def hold(game: Game, now: Moment) -> list[GameFact]:
        if game.clock and (since := game.clock.running_since):
            cut = max(since, time)
            credit = transaction.outage_between(since, cut) + max(0, now.now - cut)
            now = replace(now, outage=min(credit, game.clock.elapsed(now.now, 0)))
        return decide.hold(game, "director", now)

    change(transaction, id, hold)


def watch_clock(transaction: Transaction, stream: str) -> None:
    """Let the flag fall, or look again when it might."""
    game = GAMES.load(transaction.begin(), GAMES.id_of(stream))
    now = moment(transaction, game)
    due = decide.flag_falls_at(game.state, now.outage)
    if due is None:
        return
    # An outage is known as one only after two seconds. So a flag waits for proof that a web
    # server was still there to take the move when the time ran out, and holds none unanswered.
    proven = replace(now, now=min(now.now, outages.answered_until(transaction.begin())))
    if decide.flag(game.state, proven):
        game, now = _start_vacation_if_flagged(transaction, game)
        if fallen := decide.flag(game.state, now):
            append(transaction, game.state.id, game, fallen)
            return
    due = max(due, now.now + _LOOK_AGAIN_MS)
    transaction.enqueue(JobKind.WATCH_CLOCK, stream, game.head.version, due=due)


def _start_vacation_if_flagged(
    transaction: Transaction, game: Replayed[Game], arrived: int | None = None
) -> tuple[Replayed[Game], Moment]:
    """A slow clock that has run out starts its player's vacation, if that is allowed."""
    now, mover = moment(transaction, game, arrived), game.state.player_to_move
    if mover and decide.vacation_could_save(game.state, now):
        vacations.start_automatically(transaction, mover)
        game = GAMES.load(transaction.begin(), game.state.id)
        now = moment(transaction, game)
    return game, now


def _start(
    transaction: Transaction, game: Replayed[Game], decision: Callable[[bytes], list[GameFact]]
) -> Replayed[Game]:
    id, seed = game.state.id, fair_bag.new_seed()
    if not (facts := decision(seed)):
        return game
    game = append(transaction, id, game, facts)
    seeds.keep(transaction.begin(), id, seed)
    for colour in COLOURS if game.state.allows_vacation else ():
        if (player := game.state.player(colour)) and vacations.is_away(transaction, player):
            game = set_hold(transaction, id, colour, held=True)
    return game
