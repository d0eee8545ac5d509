"""Changing a game: replay its stream, decide, append, and ask for the work that follows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from engine.board import Colour, opponent
from events import fair_bag
from events.connection import one
from events.event import Head
from services.core import outages
from services.core.backend import Transaction
from services.core.streams import Replayed
from services.core.work import URGENT, USUAL, Work
from services.games import decide
from services.games.decide import Moment
from services.games.events import GameCreated, GameFact
from services.games.state import GAMES, Game
from services.players.names import is_house

_LOOK_AGAIN_MS = 200


@dataclass(frozen=True)
class MoveOutcome:
    game: Replayed[Game]
    # The move's event. None if the move came too late, and the flag was stored instead.
    event: Head | None
    is_new: bool


def current(transaction: Transaction, stream: str) -> Game:
    """For other features' jobs, which are given a game's stream."""
    return GAMES.load(transaction.connection, GAMES.id_of(stream)).state


def create(transaction: Transaction, id: str, terms: GameCreated) -> Replayed[Game]:
    """Play starts at once, unless a person has to accept first."""
    if existing := GAMES.find(transaction.connection, id):
        return existing
    created = _append(transaction, id, None, [terms])
    black, white = terms.black, terms.white
    if black and white and (terms.tournament or is_house(black) or is_house(white)):
        return _start(
            transaction, created, lambda seed: decide.start(created.state, black, white, seed)
        )
    return created


def accept(transaction: Transaction, id: str, player: str) -> Replayed[Game]:
    game = GAMES.load(transaction.connection, id)
    return _start(transaction, game, lambda seed: decide.accept(game.state, player, seed))


def decline(transaction: Transaction, id: str, player: str) -> Replayed[Game]:
    game = GAMES.load(transaction.connection, id)
    return _append(transaction, id, game, decide.decline(game.state, player))


def cancel(transaction: Transaction, id: str, player: str) -> Replayed[Game]:
    game = GAMES.load(transaction.connection, id)
    return _append(transaction, id, game, decide.cancel(game.state, player))


def play(
    transaction: Transaction, id: str, player: str, text: str, ply: int, thinking: int = 0
) -> MoveOutcome:
    """`thinking` is what a house bot is charged."""
    game = GAMES.load(transaction.connection, id)
    if ply < game.state.ply:
        for before, after in pairwise(GAMES.history(transaction.connection, id)):
            is_that_ply = (before.state.ply, after.state.ply) == (ply, ply + 1)
            if is_that_ply and decide.repeats(before.state, player, text, after.state.moves[ply]):
                return MoveOutcome(game, after.head, is_new=False)
    facts = decide.move(game.state, player, text, ply, _moment(transaction, game), thinking)
    game = _append(transaction, id, game, facts)
    return MoveOutcome(game, game.head if game.state.ply > ply else None, is_new=True)


def resign(transaction: Transaction, id: str, player: str) -> Replayed[Game]:
    game = GAMES.load(transaction.connection, id)
    facts = decide.resign(game.state, player, _moment(transaction, game))
    return _append(transaction, id, game, facts)


def forfeit(transaction: Transaction, id: str, absent: Sequence[Colour]) -> Replayed[Game]:
    """End a running game against the one who is absent; with no winner if both are."""
    game = GAMES.load(transaction.connection, id)
    winner, reason = (opponent(absent[0]), "forfeit") if len(absent) == 1 else (None, "abandoned")
    facts = decide.end(game.state, winner, reason, _moment(transaction, game))
    return _append(transaction, id, game, facts)


def watch_clock(transaction: Transaction, stream: str) -> None:
    """Let the flag fall, or look again when it might."""
    game = GAMES.load(transaction.connection, GAMES.id_of(stream))
    clock = game.state.clock
    if clock is None or clock.running_since is None:
        return
    moment = _moment(transaction, game)
    # An outage is known as one only after two seconds. So a flag waits for proof that a web
    # server was still there to take the move when the time ran out.
    last_beat = outages.between(transaction.connection, moment.now, moment.now).last_beat
    if decide.flag(game.state, replace(moment, now=min(moment.now, last_beat))):
        _append(transaction, game.state.id, game, decide.flag(game.state, moment))
    elif due := decide.flag_falls_at(game.state, moment.outage):
        due = max(due, moment.now + _LOOK_AGAIN_MS)
        transaction.ask(Work.WATCH_CLOCK, stream, game.head.version, due=due)


def _moment(transaction: Transaction, game: Replayed[Game]) -> Moment:
    connection, state = transaction.connection, game.state
    now = max(transaction.now, game.head.time)
    if state.status != "playing":
        return Moment(now, b"")
    (seed,) = one(connection.execute("SELECT seed FROM seeds WHERE game = %s", (state.id,)))
    if state.clock is None or state.clock.running_since is None:
        return Moment(now, seed)
    return Moment(now, seed, outages.between(connection, state.clock.running_since, now).outage)


def _start(
    transaction: Transaction, game: Replayed[Game], decision: Callable[[bytes], list[GameFact]]
) -> Replayed[Game]:
    seed = fair_bag.new_seed()
    facts = decision(seed)
    started = _append(transaction, game.state.id, game, facts)
    if facts:
        transaction.connection.execute(
            "INSERT INTO seeds (game, seed) VALUES (%s, %s)", (game.state.id, seed)
        )
    return started


def _append(
    transaction: Transaction, id: str, before: Replayed[Game] | None, facts: Sequence[GameFact]
) -> Replayed[Game]:
    after = GAMES.append(transaction, id, before, facts)
    if facts:
        _ask_for_what_follows(transaction, after)
    return after


def _ask_for_what_follows(transaction: Transaction, replayed: Replayed[Game]) -> None:
    game, stream, version = replayed.state, replayed.head.stream, replayed.head.version
    if is_house(game.player_to_move):
        a_person_waits = not (is_house(game.black) and is_house(game.white))
        transaction.ask(
            Work.PLAY_BOT, stream, version, priority=URGENT if a_person_waits else USUAL
        )
    if due := decide.flag_falls_at(game):
        transaction.ask(Work.WATCH_CLOCK, stream, version, due=due)
    if game.is_over and game.clock:
        # Clears away a deadline that may be days off.
        transaction.ask(Work.WATCH_CLOCK, stream, version)
    if game.is_over and game.terms.rated:
        transaction.ask(Work.RATE_GAME, stream, version)
    if game.is_over and game.terms.tournament:
        transaction.ask(Work.REPORT_RESULT, stream, version)
