"""Fit the bots' evaluation by self-play, on every core, and write its weights."""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from wyps._services.cli.options import whole_number
from wyps._services.core.refusals import CannotRun

_GAMES_A_TASK = 25
# Older games were played by a weaker network, and would teach its mistakes.
_GENERATIONS_KEPT = 4


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="FILE.json")
    parser.add_argument(
        "--variant", choices=("standard", "full-board", "modern"), default="standard"
    )
    parser.add_argument("--generations", type=whole_number(1, 1000), default=6, metavar="N")
    parser.add_argument(
        "--games", type=whole_number(1, 10**7), default=1000, metavar="N", help="in each generation"
    )


def run(options: Namespace) -> int:
    import numpy as np
    from tqdm import tqdm

    from wyps._engine.bots.fitting import fit
    from wyps._engine.bots.self_play import Lessons, self_play
    from wyps._services.botkit.cores import every_core

    if not options.out.parent.is_dir():
        raise CannotRun(f"there is no folder {options.out.parent}")
    network, generations = None, []
    with every_core() as pool:
        for generation in tqdm(range(options.generations), unit="generation", file=sys.stderr):
            seeds = range(generation * options.games, (generation + 1) * options.games)
            tasks = [seeds[at : at + _GAMES_A_TASK] for at in range(0, len(seeds), _GAMES_A_TASK)]
            generations.append(pool.map(partial(self_play, options.variant, network), tasks))
            recent = [part for played in generations[-_GENERATIONS_KEPT:] for part in played]
            lessons = Lessons(*(np.concatenate(arrays) for arrays in zip(*recent, strict=True)))
            network = fit(lessons, seed=generation)
            options.out.write_text(network.to_json())
    return 0
