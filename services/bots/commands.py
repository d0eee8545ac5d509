"""A house bot's turn. It sees the position alone, and moves by the same command as a person."""

import logging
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
from wyps._services.core.backend import Transaction
from wyps._services.core.job_kinds import URGENT, JobKind
from wyps._services.core.refusals import StateConflict
from wyps._services.games import commands as games
from wyps._services.games import queries as game_queries
from wyps._services.games.state import Game
from wyps._services.players.names import HOUSE_PREFIX, is_house

# With this many turns waiting a bot thinks half as long, and it never thinks less than a tenth.
_WAITING_THAT_HALVES = 4
_LEAST_SHARE = 0.1
_MOST_COUNTED = 100
# A search that has taken this many workers down with it is not tried again.
_MOST_SEARCHES = 3

log = logging.getLogger(__name__)


def take_turn(transaction: Transaction, stream: str) -> None:
    game = game_queries.current(transaction.begin(), stream)
    bot = game.player_to_move
    if bot is None or not is_house(bot):
        return
    level, connection = bot.removeprefix(HOUSE_PREFIX), transaction.begin()
    load = jobs.load_around(connection, JobKind.PLAY_BOT.kind, stream, _MOST_COUNTED)
    timer = Timer(seconds_for(game, transaction.settings.bot_seconds, load))
    preemption = None if load.priority == URGENT else Preemption(connection, load.priority)
    searched = None
    if load.attempts <= _MOST_SEARCHES:
        searched = _search(game.position, level, timer, preemption)
    move, positions = searched or (simple_move(game.position), 0)
    thinking = round(1000 * timer.elapsed)
    # The opponent may have resigned meanwhile.
    with suppress(StateConflict):
        games.play(transaction, game.id, bot, move, game.ply, thinking)
        counts = {"moves": 1, "milliseconds": thinking, "positions": positions}
        for name, amount in (counts | {"fallbacks": int(not searched)}).items():
            transaction.counts[f"bot {name}", level] += amount


def seconds_for(game: Game, usual: float, load: jobs.Load) -> float:
    seconds = usual * max(_LEAST_SHARE, 1 / (1 + load.waiting / _WAITING_THAT_HALVES))
    if game.clock is None:
        return seconds
    left, increment = game.clock.left(game.position.to_move), game.clock.control.increment
    return min(seconds, share_of_clock(left / 1000, increment / 1000))


def _search(
    position: Position, level: str, timer: Timer, preemption: Preemption | None
) -> tuple[Move, int] | None:
    def out_of_time() -> bool:
        return timer() or bool(preemption and preemption())

    try:
        random = np.random.default_rng()
        thought = player.think(position, LEVELS[level], random, out_of_time, seconds=timer.seconds)
        return position.check(thought.move), thought.effort.positions
    except OperationalError:
        raise
    except Exception:
        log.exception("the search failed on %r, so a simple move is played", position)
        return None
