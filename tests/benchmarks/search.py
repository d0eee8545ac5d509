"""The champion at one second a move: positions valued a second, depth, and keeping to its time."""

from statistics import median

from numpy.random import default_rng

from tests.benchmarks.positions import from_games
from wyps._engine.bots.levels import LEVELS
from wyps._engine.bots.player import think, warm_up
from wyps._services.bots.timing import Timer

BOARDS = [("standard", size) for size in (7, 10, 13, 16)] + [("modern", s) for s in (7, 10, 13)]


def timed(position, seconds):
    timer = Timer(seconds)
    effort = think(position, LEVELS["champion"], default_rng(0), timer, seconds=seconds).effort
    return effort, timer.elapsed


def main():
    warm_up()
    print("variant   size  positions/s  depth  most moves  its time / allowed: 1 s  0.1 s")
    for variant, size in BOARDS:
        played = from_games(variant, size, games=10)
        crowded = max(played, key=lambda position: position.count_moves())
        efforts = [timed(position, 1) for position in played[:: len(played) // 7]]
        speed = median(effort.positions / took for effort, took in efforts if effort.positions > 2)
        depth = median(effort.depth for effort, _ in efforts if effort.positions > 2)
        long, short = (timed(crowded, seconds)[1] / seconds for seconds in (1, 0.1))
        print(
            f"{variant:9} {size:4} {speed:12.0f} {depth:6.0f} {crowded.count_moves():11}"
            f" {long:24.2f} {short:6.2f}"
        )
