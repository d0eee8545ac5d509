"""The jobs of the bots' queue: all that needs the kernels."""

from collections.abc import Callable

from engine.bots import player
from services.bots import commands as bots
from services.core.backend import Backend, Transaction
from services.core.work import Work


def warmed_up(backend: Backend) -> dict[Work, Callable[[Transaction, str], None]]:
    player.warm_up()
    return {Work.PLAY_BOT: bots.take_turn}
