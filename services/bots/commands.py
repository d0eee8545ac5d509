"""A house bot's turn. It sees the position alone, and moves by the same command as a person."""

import time
from contextlib import suppress

import numpy as np

from engine.bots import player
from engine.bots.levels import LEVELS
from services.core.backend import Transaction
from services.core.refusals import NotNow
from services.games import commands as games
from services.players.names import HOUSE_PREFIX, is_house

_SHARE_OF_CLOCK = 0.05


def take_turn(transaction: Transaction, stream: str) -> None:
    game = games.current(transaction, stream)
    bot = game.player_to_move
    if bot is None or not is_house(bot):
        return
    seconds = transaction.settings.bot_seconds
    if game.clock:
        seconds = min(seconds, _SHARE_OF_CLOCK * game.clock.left(game.position.to_move) / 1000)
    began = time.monotonic()
    move = player.think(
        game.position,
        LEVELS[bot.removeprefix(HOUSE_PREFIX)],
        np.random.default_rng(),
        out_of_time=lambda: time.monotonic() - began >= seconds,
    ).move
    thinking = round(1000 * (time.monotonic() - began))
    # The opponent may have resigned meanwhile.
    with suppress(NotNow):
        games.play(transaction, game.id, bot, move, game.ply, thinking)
