"""Listing moves, against the same method in C. It needs a C compiler."""

import ctypes
import json
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median
from timeit import repeat

import numpy as np

from tests.benchmarks.positions import from_games
from tests.support.stack import WYPS
from wyps._engine import listing
from wyps._engine.arrays import layout_of
from wyps._engine.kernels.layout import geometry_of
from wyps._engine.kernels.trie import trie_for
from wyps._engine.position import state_of


def compiled(scratch):
    library = Path(scratch, "reference.so")
    source = Path(__file__).with_name("reference.c")
    subprocess.run(
        ["cc", "-O3", "-march=native", "-shared", "-fPIC", source, "-o", library], check=True
    )
    function, address = ctypes.CDLL(library).list_moves, ctypes.c_void_p
    function.argtypes = [*[address] * 4, ctypes.c_int, address, ctypes.c_int, address]
    function.restype = ctypes.c_int64
    return function


def milliseconds(*actions, rounds=5):
    """The best time of each. They take turns, so that they meet the same machine."""
    times = [[min(repeat(act, number=1, repeat=1)) for act in actions] for _ in range(rounds)]
    return [1000 * min(column) for column in zip(*times, strict=True)]


def measure(position, reference, command):
    trie, _ = trie_for(state_of(position).lexicon, None)
    letters, owners, rack = layout_of(state_of(position))
    out = np.empty(1 << 24, dtype=np.uint8)
    arrays = (trie, geometry_of(state_of(position).board).neighbours, letters, owners)
    in_c = partial(
        reference, *(a.ctypes.data for a in arrays), len(letters), rack.ctypes.data, len(rack)
    )
    line = json.dumps(position.to_json()) + "\n"

    def by_command():
        command.stdin.write(line)
        return int(command.stdout.readline())

    assert in_c(None) == position.count_moves() == by_command()
    return position.count_moves(), *milliseconds(
        partial(in_c, None),
        position.count_moves,
        by_command,
        partial(in_c, out.ctypes.data),
        lambda: list(listing.placements(state_of(position), None)),
        position.moves,
    )


def main():
    with (
        tempfile.TemporaryDirectory() as scratch,
        subprocess.Popen(
            [WYPS, "moves", "--count"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            bufsize=1,
        ) as command,
    ):
        reference = compiled(scratch)
        print("standard; medians in ms, and ratios of totals")
        print("size  moves  count  /C  `wyps moves --count`  /C   list  /C  as text")
        for size in (7, 10, 13, 16):
            rows = np.array(
                [measure(p, reference, command) for p in from_games("standard", size, 6)]
            )
            moves, _, count, piped, _, listed, text = np.median(rows, axis=0)
            total = rows.sum(axis=0)
            print(
                f"{size:4} {moves:6.0f} {count:6.2f} {total[2] / total[1]:4.2f} {piped:20.2f}"
                f" {total[3] / total[1]:4.2f} {listed:5.2f} {total[5] / total[4]:4.2f} {text:7.2f}"
            )
    print("modern\nsize  moves: median, most  count ms: median, most")
    for size in (7, 10, 13):
        counts, times = zip(*map(counted, from_games("modern", size, 6)), strict=True)
        print(
            f"{size:4} {median(counts):10.0f} {max(counts):9} {median(times):13.1f}"
            f" {max(times):7.1f}"
        )


def counted(position):
    began = time.perf_counter()
    return position.count_moves(), 1000 * (time.perf_counter() - began)
