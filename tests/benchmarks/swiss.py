"""Pairing each round of a Swiss of 500 against one of 64, and starting its first on a server."""

import tempfile
import time
from pathlib import Path
from random import Random

from tests.support.client import ok
from tests.support.on_paper import OnPaper
from tests.support.organiser import Cup
from tests.support.stack import Stack, eventually

ROUNDS = 9


def pairing_seconds(players):
    random, cup, seconds = Random(1), OnPaper("swiss", players, rounds=ROUNDS), []
    step = cup.start
    for _ in range(ROUNDS):
        began = time.perf_counter()
        step()
        seconds.append(time.perf_counter() - began)
        for game, pair in cup.state.unfinished().items():
            is_upset = random.random() < 0.3
            winner = "black" if (int(pair.black) < int(pair.white)) != is_upset else "white"
            cup.record(game, winner, played=random.random() > 0.03)
        step = cup.advance
    return seconds


def main():
    pairing_seconds(16)
    small, large = pairing_seconds(64), pairing_seconds(500)
    print("500 players, seconds for each round:", " ".join(f"{s:.1f}" for s in large))
    print(f"in all, {sum(large) / sum(small):.0f} times as long as 64 players")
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
