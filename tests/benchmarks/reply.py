"""From sending a move to reading the bot's reply, less the bot's thinking."""

import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

from tests.support.client import Client, longest_move, ok
from tests.support.stack import Stack

REPLIES = 200


def delays(player):
    """For each reply: how long it took, and how long a plain read of the game took after it."""
    while True:
        game = player.challenge("bot-novice", size=10, clock={"initial": 3600})
        while game["status"] == "playing":
            move, before, began = longest_move(game), game, time.perf_counter()
            game = ok(player.send(game, move), 201)
            while game["status"] == "playing" and game["ply"] < before["ply"] + 2:
                game = player.game(game)
            answered = time.perf_counter()
            player.game(game)
            if game["ply"] == before["ply"] + 2:
                # A house bot's clock is charged exactly its thinking.
                thinking = before["clock"]["white"] - game["clock"]["white"]
                yield 1000 * (answered - began - thinking), 1000 * (time.perf_counter() - answered)


def main():
    with tempfile.TemporaryDirectory() as scratch, Stack(Path(scratch, "data")) as stack:
        measured = delays(Client(stack.url).sign_up())
        replies, reads = zip(*(next(measured) for _ in range(REPLIES)), strict=True)
    print(
        f"{REPLIES} replies: median {median(replies):.1f} ms, 95% within "
        f"{quantiles(replies, n=20)[-1]:.1f} ms, slowest {max(replies):.1f} ms; "
        f"the median is {median(replies) / median(reads):.1f} times a plain read of the game"
    )
