"""Listing the moves of `standard` positions from bots' games, against judging them in Python."""

from statistics import median
from timeit import repeat

from numpy.random import default_rng

from engine.bots.levels import LEVELS
from engine.bots.player import think
from wyps import Game


def positions(size, games=10):
    for seed in range(games):
        game = Game.new("standard", size, seed=seed)
        while game.winner is None:
            yield game.position
            game = game.play(
                think(game.position, LEVELS["champion"], default_rng(seed), positions=5).move
            )


def milliseconds(action, repeats=3):
    return 1000 * min(repeat(action, number=1, repeat=repeats))


def measure(position):
    moves = position.moves()
    sample = moves[:: len(moves) // 50 + 1]
    judging = milliseconds(lambda: list(map(position.check, sample)), 1) * len(moves) / len(sample)
    listing = milliseconds(position.moves)
    return len(moves), milliseconds(position.count_moves), listing, listing / judging


def main():
    print("size  positions  moves  count ms  list ms  list / judge   (medians)")
    for size in (7, 10, 13, 16):
        rows = [measure(position) for position in positions(size)]
        moves, counting, listing, ratio = map(median, zip(*rows, strict=True))
        print(f"{size:4} {len(rows):10} {moves:6.0f} {counting:9.2f} {listing:8.2f} {ratio:13.3f}")
