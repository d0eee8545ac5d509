"""Pairing each round of a large Swiss against plain gacrux, and starting one on a server."""

import resource
import tempfile
import time
from pathlib import Path
from random import Random

from tests.support.client import ok
from tests.support.on_paper import OnPaper
from tests.support.organiser import Cup
from tests.support.plain_gacrux import plain_gacrux
from tests.support.stack import Stack, eventually

ROUNDS = 9
# With 500, the third round needs a matching of most of the field.
FIELDS = (500, 512)


def paired(players):
    """Each round's processor time, and all the rounds."""
    random, cup, seconds = Random(1), OnPaper("swiss", players, rounds=ROUNDS), []
    step = cup.start
    for _ in range(ROUNDS):
        began = time.process_time()
        step()
        seconds.append(time.process_time() - began)
        for game, pair in cup.state.unfinished().items():
            is_upset = random.random() < 0.3
            winner = "black" if (int(pair.black) < int(pair.white)) != is_upset else "white"
            cup.record(game, winner, played=random.random() > 0.03)
        step = cup.advance
    return seconds, cup.state.rounds


def main():
    paired(16)
    ours = {players: paired(players) for players in FIELDS}
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")
    for players, (seconds, rounds) in ours.items():
        with plain_gacrux():
            plain_seconds, plain_rounds = paired(players)
        assert rounds == plain_rounds
        for name, times in (("ours", seconds), ("plain gacrux", plain_seconds)):
            print(f"{players} players, {name}, seconds:", " ".join(f"{s:.1f}" for s in times))
        print(f"the same pairings, in {sum(seconds) / sum(plain_seconds):.2f} of the time")
    with tempfile.TemporaryDirectory() as scratch, Stack(Path(scratch, "data")) as stack:
        cup = Cup(stack, "swiss")
        roster = "name,rating\n" + "".join(f"player {n},{1000 + n}\n" for n in range(500))
        began = time.perf_counter()
        ok(cup.director.request("POST", f"{cup.path}/roster", data=roster))
        uploaded = time.perf_counter()
        cup.start()
        eventually(lambda: stack.sql("SELECT 1 FROM events WHERE type = 'round-paired'"), 120)
        print(
            f"on a server: the roster in {uploaded - began:.1f} s, and 250 games running "
            f"{time.perf_counter() - uploaded:.1f} s after the start"
        )
