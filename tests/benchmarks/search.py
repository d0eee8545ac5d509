"""The champion at a second of processor time: its speed, its depth, and keeping to its time."""

from statistics import median
from time import process_time

from numpy.random import default_rng

from tests.benchmarks.positions import from_games
from wyps._engine.bots.levels import LEVELS
from wyps._engine.bots.player import think, warm_up
from wyps._services.bots.timing import Timer

BOARDS = [("standard", size) for size in (7, 10, 13, 16)] + [("modern", s) for s in (7, 10, 13)]


def timed(position, seconds):
    timer = Timer(seconds, process_time)
    effort = think(position, LEVELS["champion"], default_rng(0), timer, seconds=seconds).effort
    return effort, timer.elapsed


def counting(position):
    began = process_time()
    position.count_moves()
    return process_time() - began


def main():
    warm_up()
    print("variant   size  positions/s  / counting  depth  most moves  time / allowed: 1 s  0.1 s")
    for variant, size in BOARDS:
        played = from_games(variant, size, games=4)
        crowded = max(played, key=lambda position: position.count_moves())
        runs = [(*timed(each, 1), counting(each)) for each in played[:: len(played) // 5]]
        runs = [run for run in runs if run[0].positions > 20]
        speed = median(effort.positions / took for effort, took, _ in runs)
        ratio = median(took / effort.positions / counted for effort, took, counted in runs)
        depth = median(effort.depth for effort, _, _ in runs)
        long, short = (timed(crowded, seconds)[1] / seconds for seconds in (1, 0.1))
        print(
            f"{variant:9} {size:4} {speed:12.0f} {ratio:11.1f} {depth:6.0f}"
            f" {crowded.count_moves():11} {long:20.2f} {short:6.2f}"
        )
