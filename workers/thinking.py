"""The jobs of the bots' queue: all that needs the kernels."""

from collections.abc import Callable
from functools import cache

from wyps._engine.bots import player
from wyps._services.bots import answers
from wyps._services.bots import commands as bots
from wyps._services.core.backend import Backend, Transaction
from wyps._services.core.job_kinds import JobKind
from wyps._services.moderation.fair_play import measuring
from wyps._services.study import reviewing
from wyps._services.study.problems import stocking


@cache
def load_kernels() -> None:
    """Once, so that a pool's children find it done."""
    player.warm_up()


def warmed_up(backend: Backend) -> dict[JobKind, Callable[[Transaction, str], None]]:
    load_kernels()
    backend.transact(stocking.begin)
    return {
        JobKind.PLAY_BOT: bots.take_turn,
        JobKind.ANSWER: answers.answer,
        JobKind.REVIEW_GAME: reviewing.review,
        JobKind.MEASURE_MOVES: measuring.measure_moves,
        JobKind.STOCK_PROBLEMS: stocking.mine_one_game,
    }
