"""The jobs of the bots' queue: all that needs the kernels."""

from collections.abc import Callable

from engine.bots import player
from services.bots import answers
from services.bots import commands as bots
from services.coach import reviewing
from services.core.backend import Backend, Transaction
from services.core.work import Work
from services.problems import stocking


def warmed_up(backend: Backend) -> dict[Work, Callable[[Transaction, str], None]]:
    player.warm_up()
    backend.transact(stocking.begin)
    return {
        Work.PLAY_BOT: bots.take_turn,
        Work.ANSWER: answers.answer,
        Work.REVIEW_GAME: reviewing.review,
        Work.STOCK_PROBLEMS: stocking.mine_one_game,
    }
