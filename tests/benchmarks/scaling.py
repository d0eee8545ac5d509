"""Bot workers with 200 games queued: one against two, their memory, and a person's wait."""

import tempfile
import time
from pathlib import Path
from statistics import median

import psutil

from tests.support.client import Client
from tests.support.stack import Stack
from wyps._services.core.backend import Backend
from wyps._services.core.ids import new_id
from wyps._services.core.settings import Settings
from wyps._services.games import commands, decide

GAMES = 200
SECONDS = 20


def queue_games(stack):
    with Backend(Settings(stack.database_url, stack.redis_url, stack.data)) as backend:
        for number in range(GAMES):
            variant = "modern" if number % 10 == 0 else "standard"
            terms = decide.create(
                variant, 13, "bot-champion", "bot-expert", rated=False, clock=None
            )
            backend.transact(lambda t, terms=terms: commands.create(t, new_id(), terms))


def done_so_far(stack):
    totals = dict(stack.sql("SELECT name, sum(total) FROM counters GROUP BY name"))
    return int(totals.get("bot moves", 0)), int(totals.get("bot positions", 0)), time.monotonic()


def wait_for_reply(player):
    game = player.challenge("bot-novice")
    began = time.monotonic()
    player.await_turn(player.move(game))
    return 1000 * (time.monotonic() - began)


def measure(scratch, workers):
    env = {"WYPS_BOT_SECONDS": "1"}
    with Stack(Path(scratch, f"data-{workers}"), "--bot-workers", workers, env=env) as stack:
        player, bot = Client(stack.url).sign_up(), psutil.Process(stack.pid("worker", "bots"))
        # A whole second on each board, with nothing else waiting, is what takes most memory.
        peak = 0
        for variant, size in (("standard", 7), ("standard", 16), ("modern", 13)):
            game = player.challenge("bot-champion", variant=variant, size=size, colour="white")
            game = player.send(game, "keep").json() if variant == "modern" else game
            while player.game(game)["ply"] == game["ply"]:
                peak = max(peak, bot.memory_info().rss)
        queue_games(stack)
        before = done_so_far(stack)
        time.sleep(SECONDS)
        moves, positions, seconds = (b - a for a, b in zip(before, done_so_far(stack), strict=True))
        waits = [wait_for_reply(player) for _ in range(15)]
        peak = max(peak, bot.memory_info().rss)
    print(
        f"{workers:7} {moves / seconds:8.1f} {positions / seconds:12.0f} {peak / 1e6:8.0f}"
        f" {median(waits):16.0f} {max(waits):5.0f}"
    )
    return moves / seconds, positions / seconds


def main():
    print("workers  moves/s  positions/s  peak MB  person's ms: median, most")
    with tempfile.TemporaryDirectory() as scratch:
        one, two = measure(scratch, 1), measure(scratch, 2)
    print(f"two / one: moves {two[0] / one[0]:.2f}, positions {two[1] / one[1]:.2f}")
