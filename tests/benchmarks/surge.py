"""Bot pools: a new worker's start, a surge of games and its ebb, and the people one core serves."""

import os
import tempfile
import time
from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from tests.benchmarks.pools.capacity import people_by_level
from tests.benchmarks.pools.hosts import Hosts, megabytes
from tests.benchmarks.pools.people import Crowd, p95
from tests.benchmarks.pools.starting import new_workers
from wyps._engine.bots.levels import LEVELS
from wyps._services.core import bot_capacity
from wyps._services.stack.sizing import usable_cores

TICKS = 12


def surges(hosts, options):
    for level in options.level or ("club", "champion"):
        print(f"against {level}")
        surge(hosts, level, options)


def surge(hosts, level, options):
    """People play for half of the time. A pool on another host helps in the middle of that."""
    print("second  games  wanted  workers  p95 wait  effort: p10, median  refused  pools' MB")
    pools = [hosts.start_pool("servers", usable_cores())]
    crowd = Crowd(hosts, level, options.people)
    began, since = time.monotonic(), hosts.now()
    for tick in range(TICKS):
        if tick == 1:
            pools.append(hosts.start_pool("workers", 2))
        elif tick == 5:
            pools.pop().stop()
        elif tick == 6:
            crowd.leave()
        time.sleep(max(0, began + (tick + 1) * options.seconds / TICKS - time.monotonic()))
        replies, since = hosts.replies_since(since), hosts.now()
        efforts = sorted(effort for _, effort in replies) or [0]
        print(
            f"{time.monotonic() - began:6.0f} {len(crowd.playing):6}"
            f" {bot_capacity.workers_wanted(hosts.connection):7} {hosts.workers():8}"
            f" {p95([wait for wait, _ in replies]):9.1f} {efforts[len(efforts) // 10]:12}"
            f" {median(efforts):7.0f} {crowd.refusals:8} {megabytes(pools):10.0f}",
            flush=True,
        )
    crowd.join()
    print(f"{crowd.games} games; turns left: {len(hosts.awaited())}; {crowd.other_work()}")
    pools.pop().stop()


def steady(hosts, options):
    """A real crowd for one worker, to check a figure of `levels`."""
    pool, since = hosts.start_pool("servers", 1), hosts.now()
    crowd = Crowd(hosts, (options.level or ["champion"])[0], options.people)
    time.sleep(options.seconds)
    waits = [wait for wait, _ in hosts.replies_since(since)]
    crowd.leave()
    crowd.join()
    print(f"{len(waits)} replies, p95 {p95(waits):.1f} s; {crowd.refusals} games refused")
    pool.stop()


PARTS = {"start": new_workers, "surge": surges, "levels": people_by_level, "steady": steady}


def main(arguments=()):
    parser = ArgumentParser(prog="surge", description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=["start", "surge", "levels"])
    parser.add_argument("--people", type=int, default=500)
    parser.add_argument("--seconds", type=int, default=120, help="of `surge` or `steady`")
    parser.add_argument("--level", nargs="+", choices=LEVELS)
    options = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as cleanup:
        hosts = Hosts(cleanup, Path(scratch))
        for name in options.parts:
            print(f"\n{name}, at a load of {os.getloadavg()[0]:.1f}", flush=True)
            PARTS[name](hosts, options)
        assert "Traceback" not in hosts.log.read_text(), hosts.log.read_text()[-4000:]
