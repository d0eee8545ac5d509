"""30 challenges at once to a connected bot that needs a second, with a minute on each clock."""

import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support.client import PASSWORD, Client, ok
from tests.support.stack import Service, Stack, eventually
from wyps import Position
from wyps._engine.bots.fallback import simple_move

GAMES = 30
OPTIONS = ("", "--concurrency 30", "--concurrency 10 --max-games 30", "--max-games 30")
PROGRAM = """
import json, sys, time
from wyps import Position
from wyps._engine.bots.fallback import simple_move
for line in sys.stdin:
    time.sleep(1)
    print(simple_move(Position.from_json(json.loads(line))), flush=True)
"""


def ending(person, bot):
    """The person answers at once."""
    for _, game in person.follow(person.challenge(bot, clock={"initial": 60}, rated=False)):
        if game["status"] == "playing" and game["position"]["to_move"] == "black":
            person.send(game, simple_move(Position.from_json(game["position"])))
    return f"declined ({game['declined']['cause']})" if game["declined"] else game["reason"]


def endings(stack, number, options):
    api, log = Client(stack.url), stack.data.with_name(f"{number}.log")
    bot = ok(api.post("/players", name=f"robot-{number}", password=PASSWORD, bot=True), 201)
    env, person = {"WYPS_TOKEN": bot["token"], "no_proxy": "127.0.0.1"}, api.sign_up()
    command = ("connect", stack.url, *options.split(), "--", sys.executable, "-c", PROGRAM)
    with Service(log, *command, env=env), ThreadPoolExecutor(GAMES) as pool:
        eventually(lambda: "connected" in log.read_text(), 120)
        return Counter(pool.map(lambda _: ending(person, bot["name"]), range(GAMES)))


def main():
    with (
        tempfile.TemporaryDirectory() as scratch,
        Stack(Path(scratch, "data"), env={"WYPS_RATE_LIMITS": "off"}) as stack,
        ThreadPoolExecutor(len(OPTIONS)) as pool,
    ):
        runs = [pool.submit(endings, stack, *each) for each in enumerate(OPTIONS)]
        for options, run in zip(OPTIONS, runs, strict=True):
            print(f"{options or 'defaults'}: {dict(run.result())}", flush=True)
