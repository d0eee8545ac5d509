"""Read one position a line, and answer each with a house bot's move."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any

from wyps._engine.bots.levels import LEVELS
from wyps._engine.position import Position
from wyps._services.bots.timing import Timer, share_of_clock
from wyps._services.cli.lines import answer_each


def positive_seconds(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not a positive number of seconds")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--bot", choices=LEVELS, default="champion", help="default: %(default)s")
    parser.add_argument(
        "--seconds",
        type=positive_seconds,
        default=1.0,
        metavar="S",
        help="for each move (default: 1)",
    )
    parser.add_argument("--lexicon", type=Path, metavar="FILE", help="play from this word list")


def run(options: Namespace) -> int:
    import numpy as np

    from wyps._engine.bots import player
    from wyps._services.lexicons.reading import lexicon_in

    lexicon = lexicon_in(options.lexicon) if options.lexicon else None
    player.warm_up(lexicon)
    random = np.random.default_rng()

    def move(position: Position, fields: dict[str, Any]) -> list[str]:
        timer = Timer(min(options.seconds, _allowed_by(fields.get("clock"))))
        level = LEVELS[options.bot]
        return [player.think(position, level, random, timer, seconds=timer.seconds).move]

    return answer_each(move, lexicon)


def _allowed_by(clock: object) -> float:
    if clock is None:
        return math.inf
    given = clock if isinstance(clock, dict) else {}
    times = [given.get("remaining"), given.get("increment", 0)]
    seconds = [min(time, 1e9) for time in times if isinstance(time, int | float)]
    if len(seconds) < len(times) or any(map(math.isnan, seconds)):
        raise ValueError('"clock" must give "remaining" and "increment" in seconds')
    return share_of_clock(*(max(0, time) for time in seconds))
