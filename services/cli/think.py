"""Read one position a line, and answer each with a house bot's move."""

import math
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

from engine.bots.levels import LEVELS
from engine.position import Position
from services.cli.lines import answer_each


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not a positive number of seconds")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--bot", choices=LEVELS, default="champion", help="default: %(default)s")
    parser.add_argument(
        "--seconds", type=_seconds, default=1.0, metavar="S", help="for each move (default: 1)"
    )


def run(options: Namespace) -> int:
    import numpy as np

    from engine.bots import player

    player.warm_up()
    random = np.random.default_rng()

    def move(position: Position, _: dict[str, Any]) -> list[str]:
        deadline = time.monotonic() + options.seconds
        level = LEVELS[options.bot]
        return [player.think(position, level, random, lambda: time.monotonic() >= deadline).move]

    return answer_each(move)
