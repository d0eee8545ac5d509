"""Where the time of a position in the champion's search goes, beside that of listing its moves."""

from dataclasses import replace
from time import process_time

import numpy as np

from tests.benchmarks.positions import from_games
from wyps._engine.bots.networks import shipped_network
from wyps._engine.bots.player import warm_up
from wyps._engine.bots.search import TUNED, Search
from wyps._engine.kernels.tree import grow

BOARDS = [("standard", 10), ("standard", 13), ("modern", 10)]
REPEATS = 10

# The root is given the settings of any other node, and then loses its stages from the last.
WHOLE = replace(
    TUNED,
    **{name: (getattr(TUNED, name)[1],) * 2 for name in ("listed", "kept", "valued", "optimism")},
)
UNVALUED = replace(WHOLE, valued=(0, 0))
UNLISTED = replace(UNVALUED, listed=(1, 1), steps_a_move=0)


def first_step(position, settings):
    search = Search(position, shipped_network(position.variant).weights, 1, settings)
    *_, speller, finder, _, _, _, _ = search.arguments
    took = []
    for _ in range(REPEATS):
        # Forgotten, as in a search the rack is seldom the last position's.
        search.progress["positions"] = search.progress["edges"] = finder["rack"] = 0
        speller["keys"] = 0
        began = process_time()
        grow(*search.arguments, 1)
        took.append(process_time() - began)
    return min(took)


def listing(position):
    began = process_time()
    position.count_moves()
    return process_time() - began


def main():
    warm_up()
    print("Mean ms   size  worth  shortlist and order  value  in all  counting the moves")
    for variant, size in BOARDS:
        played = from_games(variant, size, games=2)
        worth, listed, whole = (
            1000 * np.mean([first_step(each, settings) for each in played])
            for settings in (UNLISTED, UNVALUED, WHOLE)
        )
        counted = 1000 * np.mean([listing(each) for each in played])
        print(
            f"{variant:9} {size:4} {worth:6.2f} {listed - worth:20.2f} {whole - listed:6.2f}"
            f" {whole:7.2f} {counted:19.2f}"
        )
