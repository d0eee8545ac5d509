"""`wyps rebuild` and `wyps audit` against reading the same events, at 1,000 and 10,000 games."""

import json
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil

from tests.support.client import Client
from tests.support.filling import fill
from tests.support.stack import WYPS, Stack, environment

RUNS = 3


def reading_seconds(stack):
    began = time.perf_counter()
    with stack.connect() as connection:
        for (text,) in connection.execute("SELECT canonical FROM events").fetchall():
            json.loads(text)
    return time.perf_counter() - began


def measured(stack, command, *workers):
    """Its seconds, and the megabytes of the largest of its processes and these workers."""
    began, largest = time.perf_counter(), 0
    process = psutil.Popen(
        [WYPS, command, "--data", stack.data], stdout=subprocess.DEVNULL, env=environment()
    )
    while True:
        with suppress(psutil.Error):
            watched = (process, *process.children(), *workers)
            largest = max(largest, *(each.memory_info().rss for each in watched))
        with suppress(psutil.TimeoutExpired):
            assert process.wait(0.1) == 0
            return time.perf_counter() - began, largest / 2**20


def one_run(stack, projector):
    stack.sql("TRUNCATE games, ratings")
    return {
        "reading and parsing": (reading_seconds(stack), None),
        "rebuild, into empty tables": measured(stack, "rebuild", projector),
        "rebuild, over the old rows": measured(stack, "rebuild", projector),
        "audit": measured(stack, "audit"),
    }


def main():
    with tempfile.TemporaryDirectory() as scratch, Stack(Path(scratch, "data")) as stack:
        projector, stored = psutil.Process(stack.pid("worker", "projections")), 0
        for games in (1_000, 10_000):
            fill(stack.database_url, games - stored)
            Client(stack.url).get("/checkpoints/latest")
            stack.sql("VACUUM ANALYZE")
            stored, ((events,),) = games, stack.sql("SELECT count(*) FROM events")
            print(f"{games:,} games, {events:,} events; medians of {RUNS}")
            runs = [one_run(stack, projector) for _ in range(RUNS)]
            seconds = {name: median(run[name][0] for run in runs) for name in runs[0]}
            for name, (_, megabytes) in runs[-1].items():
                ratio = seconds[name] / seconds["reading and parsing"]
                memory = f", largest process {megabytes:.0f} MB" if megabytes else ""
                print(f"  {name}: {seconds[name]:.2f} s, {ratio:.1f} times the reading{memory}")
