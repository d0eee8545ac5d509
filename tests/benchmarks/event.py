"""A live Swiss or arena, played by people who do what the site's pages do, on default settings."""

import argparse
import asyncio
import json
import math
import os
import resource
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from tests.benchmarks.crowd import browsers, entering, waiting
from tests.benchmarks.crowd.habits import Habits, Tally
from tests.benchmarks.crowd.scripted import ScriptedPlayer
from tests.benchmarks.load import cpu_seconds
from tests.support.client import Client, ok
from tests.support.stack import Stack

MOVE_LIMIT, PAGE_LIMIT, BOARD_LIMIT, FLAG_LIMIT, GROWTH_LIMIT = 0.25, 1, 3, 2, 1.5
WAIT_LIMIT = 10
LONGEST_ROUND_SECONDS = 150
FIELDS = {"swiss": [128, 512], "arena": [128, 256]}
ARRIVING_AT_ONCE = 8


def options(arguments):
    parser = argparse.ArgumentParser("python -m tests.benchmarks event", description=__doc__)
    add = parser.add_argument
    add("--format", choices=FIELDS, default="swiss")
    add("--players", type=int, nargs="+", help="in all, for each run")
    add("--tournaments", type=int, default=1, help="that share the players and run at once")
    add("--rounds", type=int, default=3, help="of a Swiss")
    add("--duration", type=int, default=75, help="of an arena, in seconds")
    add("--browsers", type=int, default=3, help="how many of the players have a real one")
    add("--pace", type=float, default=5, help="seconds from a player's move to their next")
    add("--web-processes", default="auto")
    chosen = parser.parse_args(arguments)
    chosen.players = chosen.players or FIELDS[chosen.format]
    if not all(8 <= players / chosen.tournaments <= 512 for players in chosen.players):
        parser.error("a tournament takes from 8 to 512 players: change --players or --tournaments")
    return chosen


def watch(stack, ids, chosen):
    """Until all are played out. By game, its round and the moment from which it could be read."""
    seen, running, starts, results = dict.fromkeys(ids, 0), set(ids), {}, 0
    deadline = time.monotonic() + chosen.rounds * LONGEST_ROUND_SECONDS + chosen.duration
    later = "SELECT version, canonical FROM events WHERE stream = %s AND version > %s ORDER BY 1"
    with stack.connect() as connection:
        while running or results < len(starts):
            assert time.monotonic() < deadline, "the tournaments did not end"
            # A round is dated to the last look that missed it, so the error is against us.
            missed = time.time()
            time.sleep(0.04)
            for id in ids:
                for version, text in connection.execute(later, (f"tournament/{id}", seen[id])):
                    seen[id], event = version, json.loads(text)
                    if event["type"] == "round-paired":
                        pairing = event["body"]["pairing"]
                        games = (pair["game"] for pair in pairing["pairs"] if pair["game"])
                        starts |= dict.fromkeys(games, (pairing["round"], missed))
                    elif event["type"] == "result-recorded":
                        results += 1
                    elif event["type"] == "tournament-ended":
                        running.remove(id)
    return starts


def machine_seconds():
    times = psutil.cpu_times()
    return times.user + times.nice + times.system


async def play(stack, director, fields, habits, chosen):
    tally, port, places = Tally(), urlsplit(stack.url).port, asyncio.Semaphore(ARRIVING_AT_ONCE)
    seats = [(id, account) for id, accounts in fields.items() for account in accounts]
    real = {seats[n * len(seats) // chosen.browsers][1].name for n in range(chosen.browsers)}
    async with AsyncExitStack() as scope:
        browser = real and await scope.enter_async_context(browsers.launched())

        async def arrive(id, account):
            if account.name in real:
                player = browsers.BrowserPlayer(browser, stack.url, account, habits, tally)
            else:
                player = ScriptedPlayer(port, account, habits, tally)
            async with places:
                await player.visit(f"/tournaments/{id}")
            scope.push_async_callback(player.leave)

        await asyncio.gather(*(arrive(*seat) for seat in seats))
        await asyncio.to_thread(stack.settle)
        tally.seconds.clear()
        tally.requests.clear()
        before, began = await asyncio.to_thread(cpu_seconds, stack), time.monotonic()
        own, busy = time.process_time(), machine_seconds()
        watching = asyncio.ensure_future(asyncio.to_thread(watch, stack, fields, chosen))
        for id in fields:
            ok(await asyncio.to_thread(director.post, f"/tournaments/{id}/start"))
        starts = await watching
        seconds, own = time.monotonic() - began, time.process_time() - own
        busy = machine_seconds() - busy
        after = await asyncio.to_thread(cpu_seconds, stack)
    used = {part: after[part] - before[part] for part in after} | {"the scripts": own}
    used["the browsers and all else"] = busy - sum(used.values())
    return tally, starts, used, seconds


def percentile(values, share):
    return sorted(values)[math.ceil(share * len(values)) - 1] if values else math.inf


def check(what, value, limit, unit=" s", more=""):
    shown = f"{value:.2f}" if isinstance(value, float) else value
    verdict = "ok" if value <= limit else "MISSED"
    print(f"  {what:<38}{f'{shown}{unit}':>9}  limit {f'{limit}{unit}':<7}{verdict:<7}{more}")
    return value <= limit


def spread(values):
    return (
        f"median {percentile(values, 0.5):.2f}, worst {percentile(values, 1):.2f}, of {len(values)}"
    )


def report(tally, starts, outages, arenas):
    """Whether every limit was kept. `arenas` has what `waiting.waits_in` gave for each."""
    waits = {board: at - starts[board[0]][1] for board, at in tally.boards.items()}
    absent = [math.inf] * (2 * len(starts) - len(waits))
    boards, flags = [*waits.values(), *absent], list(tally.flags.values())
    moves, visits, refreshes = (tally.seconds[kind] for kind in ("move", "page", "refresh"))
    refused = ", ".join(f"{n} {kind} ({status})" for (kind, status), n in tally.refused.items())
    kept = [
        check("requests refused", tally.refused.total(), 0, "", refused),
        check("outages recorded", outages, 0, ""),
        check(
            "faults in scripts and browsers", len(tally.faults), 0, "", "; ".join(tally.faults[:3])
        ),
        check("moves, p95", percentile(moves, 0.95), MOVE_LIMIT, more=spread(moves)),
        check("pages opened, p95", percentile(visits, 0.95), PAGE_LIMIT, more=spread(visits)),
        check(
            "pages refreshed, p95", percentile(refreshes, 0.95), PAGE_LIMIT, more=spread(refreshes)
        ),
        check(
            "at the board after the start, p95",
            percentile(boards, 0.95),
            BOARD_LIMIT,
            more=spread(boards),
        ),
        check("flags, the latest", percentile(flags, 1), FLAG_LIMIT, more=spread(flags)),
    ]
    if free := [wait for of_arena, _ in arenas for wait in of_arena]:
        kept.append(
            check("free until paired, the longest", max(free), WAIT_LIMIT, more=spread(free))
        )
        print(f"  {sum(again for _, again in arenas)} of {len(starts)} games were rematches")
    for round in () if arenas else sorted({round for round, _ in starts.values()}):
        of_round = [wait for (game, _), wait in waits.items() if starts[game][0] == round]
        most = percentile(of_round, 0.95)
        print(f"  at the board in round {round}: p95 {most:.2f} s, {spread(of_round)}")
    if real := [waits[board] for board in tally.boards_in_browsers]:
        print(f"  at the board in real browsers: {spread(real)}")
    late = sum(at > tally.clock_starts.get(game, at) for (game, _), at in tally.boards.items())
    print(f"  {late} of {len(boards)} came after their game's clock had started, with no countdown")
    print("  requests: " + ", ".join(f"{n} {kind}" for kind, n in tally.requests.most_common()))
    return all(kept)


def run(players, chosen):
    """Whether the field was held, and the web processes' seconds a player."""
    is_arena = chosen.format == "arena"
    habits = Habits(pace=chosen.pace, pausing=1 / 16 if is_arena else 0)
    length = {"duration": chosen.duration} if is_arena else {"rounds": chosen.rounds}
    terms = {"format": chosen.format, "clock": {"initial": habits.clock}} | length
    with (
        tempfile.TemporaryDirectory() as scratch,
        Stack(Path(scratch, "data"), "--web-processes", chosen.web_processes) as stack,
    ):
        director, each = Client(stack.url).sign_up(), players // chosen.tournaments
        fields = dict(
            entering.tournament_of(director, each, **terms) for _ in range(chosen.tournaments)
        )
        ((since,),) = stack.sql("SELECT now_ms()")
        tally, starts, used, seconds = asyncio.run(play(stack, director, fields, habits, chosen))
        ((outages,),) = stack.sql("SELECT count(*) FROM outages WHERE began > %s", since)
        stack.settle()
        arenas = [waiting.waits_in(stack, director, id) for id in fields if is_arena]
    print(
        f"\n{chosen.tournaments} x {each} players, {len(starts)} games in {seconds:.0f} s, "
        f"on {os.cpu_count()} cores with a load of {os.getloadavg()[0]:.1f}"
    )
    is_held = report(tally, starts, outages, arenas)
    parts = ", ".join(f"{part} {1000 * cpu / players:.0f}" for part, cpu in used.items())
    print(f"  milliseconds of processor time a player: {parts}", flush=True)
    return is_held, used["web"] / players


def main(arguments=()):
    chosen = options(arguments)
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 16_384) if most > 0 else 10_240, most))
    results = {players: run(players, chosen) for players in sorted(chosen.players)}
    print()
    smallest, *larger = results
    held = [smallest] if results[smallest][0] else []
    for players in larger:
        growth = results[players][1] / results[smallest][1]
        what = f"web time a player, {players} against {smallest}"
        if check(what, growth, GROWTH_LIMIT, "") and results[players][0]:
            held.append(players)
    print(f"The largest field held, of those tried: {max(held, default='none')}.")
