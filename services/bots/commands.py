"""A house bot's turn. It sees the position alone, and moves by the same command as a person."""

import logging
import math
import time
from collections.abc import Callable
from contextlib import suppress

import numpy as np
from psycopg import OperationalError

from wyps._engine.bots import player
from wyps._engine.bots.fallback import simple_move
from wyps._engine.bots.levels import LEVELS
from wyps._engine.notation import Move
from wyps._engine.position import Position
from wyps._events import jobs
from wyps._services.bots.preemption import Preemption
from wyps._services.bots.timing import Timer, share_of_clock
from wyps._services.core import bot_capacity
from wyps._services.core.backend import Transaction
from wyps._services.core.job_kinds import URGENT, JobKind
from wyps._services.core.refusals import StateConflict
from wyps._services.games import commands as games
from wyps._services.games import queries as game_queries
from wyps._services.games.state import Game
from wyps._services.players.names import HOUSE_PREFIX, is_house

_MOST_COUNTED = 1000
# A search that has taken this many workers down with it is not tried again.
_MOST_SEARCHES = 3
# Waiting and thinking together, in usual times. Only the least effort goes beyond it.
_LONGEST_REPLY = 1.5

log = logging.getLogger(__name__)


def take_turn(transaction: Transaction, stream: str) -> None:
    game = game_queries.current(transaction.begin(), stream)
    bot = game.player_to_move
    if bot is None or not is_house(bot):
        return
    level, connection = bot.removeprefix(HOUSE_PREFIX), transaction.begin()
    load = jobs.load_around(connection, JobKind.PLAY_BOT.kind, stream, _MOST_COUNTED)
    usual = transaction.settings.bot_seconds
    # In processor time, or a crowded machine would cut the least effort. A clock runs regardless.
    cap, clock = Timer(usual, clock=time.thread_time), Timer(seconds_for(game, math.inf))
    seconds, preemption = seconds_for(game, usual), Preemption(connection, load.priority)

    def out_of_time() -> bool:
        return cap() or clock() or (game.terms.ladder and preemption())

    if load.attempts > _MOST_SEARCHES:
        searched = None
    elif game.terms.ladder:
        # A hurried move would be weaker than the rating that anchors the ladder.
        searched = _search(game.position, level, seconds, out_of_time, lambda: False)
        if preemption.is_due:
            transaction.enqueue(JobKind.PLAY_BOT, stream, priority=load.priority)
            return
    else:
        workers = bot_capacity.workers(connection)
        hurry = Timer(seconds_under_load(usual, load.waiting, workers, load.waited_ms / 1000))

        def is_hurried() -> bool:
            return hurry() or (load.priority != URGENT and preemption())

        searched = _search(game.position, level, seconds, out_of_time, is_hurried)
    move, positions = searched or (simple_move(game.position), 0)
    thinking = round(1000 * clock.elapsed)
    # The opponent may have resigned meanwhile.
    with suppress(StateConflict):
        games.play(transaction, game.id, bot, move, game.ply, thinking, effort=positions)
        counts = {"moves": 1, "milliseconds": thinking, "positions": positions}
        for name, amount in (counts | {"fallbacks": int(not searched)}).items():
            transaction.counts[f"bot {name}", level] += amount


def seconds_for(game: Game, usual: float) -> float:
    if game.clock is None:
        return usual
    left, increment = game.clock.left(game.position.to_move), game.clock.control.increment
    return min(usual, share_of_clock(left / 1000, increment / 1000))


def seconds_under_load(usual: float, waiting: int, workers: int, waited: float = 0) -> float:
    """The usual time is shared with the turns that wait for this worker. A late turn has less."""
    share = usual / (1 + waiting / max(1, workers))
    return max(0, min(share, _LONGEST_REPLY * usual - waited))


def _search(
    position: Position,
    level: str,
    seconds: float,
    out_of_time: Callable[[], bool],
    is_hurried: Callable[[], bool],
) -> tuple[Move, int] | None:
    try:
        random = np.random.default_rng()
        thought = player.think(
            position, LEVELS[level], random, out_of_time, seconds=seconds, is_hurried=is_hurried
        )
        return position.check(thought.move), thought.effort.positions
    except OperationalError:
        raise
    except Exception:
        log.exception("the search failed on %r, so a simple move is played", position)
        return None
