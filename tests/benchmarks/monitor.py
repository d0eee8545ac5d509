"""`wyps monitor` against `wyps audit`, the cost of a later run, and `wyps export`."""

import os
import subprocess
import tempfile
import time
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path

import psutil

from tests.support.filling import fill
from tests.support.stack import WYPS, Stack, environment, wyps
from wyps._services.audit import checkpoints, tree
from wyps._services.core import keys

# A platform on which so many games are played at once, with a move between any two checkpoints.
AT_ONCE = 50


def sign_as_played(stack):
    """A filled store would get one head for each stream. A live one signs one for each move."""
    signer = keys.signer_in(Path(stack.data))
    with stack.connect() as connection:
        heads = connection.execute(
            """
            SELECT array_agg(stream), array_agg(version), array_agg(hash) FROM (
                SELECT stream, version, hash, dense_rank() OVER (ORDER BY stream) / %s AS together
                FROM events LEFT JOIN (
                    SELECT stream, max(version) AS signed FROM tree_entries GROUP BY stream
                ) AS tree USING (stream) WHERE version > coalesce(signed, 0)
            ) AS unsigned GROUP BY together, version ORDER BY together, version
            """,
            (AT_ONCE,),
        ).fetchall()
        connection.execute("SET synchronous_commit = off")
        for columns in heads:
            connection.execute(
                "INSERT INTO unsigned_heads"
                " SELECT * FROM unnest(%s::text[], %s::int[], %s::text[])",
                columns,
            )
            checkpoints._sign_next(connection, signer)
        tree.bring_up_to_date(connection, Path(stack.data))


def add_games(stack, games):
    fill(stack.database_url, games, with_heads=False)
    sign_as_played(stack)
    assert wyps("rebuild", "--data", stack.data).returncode == 0
    stack.sql("ANALYZE")


def platform_seconds(stack):
    """With those of Postgres's processes that have ended."""
    processes = psutil.Process(stack.process.pid).children(recursive=True)
    seconds = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            seconds += sum(process.cpu_times()[:4])
    return seconds


def measure(name, stack, *arguments):
    """Gives its seconds, and the processor's in the command and the platform together."""
    served, used, began = platform_seconds(stack), sum(os.times()[2:4]), time.perf_counter()
    command, largest = [WYPS, *map(str, arguments)], 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, env=environment())
    while process.poll() is None:
        with suppress(psutil.Error):
            largest = max(largest, *(p.memory_info().rss for p in (process, *process.children())))
        time.sleep(0.05)
    assert process.returncode == 0
    seconds, own = time.perf_counter() - began, sum(os.times()[2:4]) - used
    served = platform_seconds(stack) - served
    print(
        f"  {name}: {seconds:.1f} s; processor {own:.1f} s, and {served:.1f} s in the platform; "
        f"largest process {largest / 2**20:.0f} MB",
        flush=True,
    )
    return seconds, own + served


def main(arguments=()):
    parser = ArgumentParser()
    parser.add_argument("--games", type=int, nargs="+", default=[1_000, 10_000])
    with tempfile.TemporaryDirectory() as scratch, Stack(Path(scratch, "data")) as stack:
        stored = 0
        for games in parser.parse_args(arguments).games:
            add_games(stack, games - stored)
            counts = (
                f"SELECT count(*) FROM {t}" for t in ("events", "checkpoints", "tree_entries")
            )
            ((events, signed, heads),) = stack.sql(f"SELECT ({'), ('.join(counts)})")
            print(f"{games:,} games, {events:,} events, {signed:,} checkpoints, {heads:,} heads")
            mirror = Path(scratch, f"mirror-{games}")
            monitor = ("monitor", stack.url, "--state", mirror, "--once")
            audit = measure("audit", stack, "audit", "--data", stack.data)
            first = measure("monitor, from nothing", stack, *monitor)
            ratios = (ours / theirs for ours, theirs in zip(first, audit, strict=True))
            print("    to the audit: {:.2f} times, and {:.2f} in processor time".format(*ratios))
            print(f"    mirror: {sum(f.stat().st_size for f in mirror.iterdir()) / 2**20:.0f} MB")
            measure("monitor, with nothing new", stack, *monitor)
            add_games(stack, 10)
            measure("monitor, after 10 more games", stack, *monitor)
            measure("export", stack, "export", Path(scratch, "tables"), "--state", mirror)
            stored = games + 10
