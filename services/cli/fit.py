"""Fit the bots' network by self-play, on every core, and write its weights.

The same command resumes from FILE.json. A network of another variant there is taken as the start.
"""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from wyps._engine.variants import VARIANTS
from wyps._services.cli.options import whole_number
from wyps._services.core.refusals import CannotRun

if TYPE_CHECKING:
    from wyps._engine.bots.networks import Network

_MOST_BYTES = 1 << 20


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="FILE.json")
    parser.add_argument("--variant", choices=VARIANTS, default="standard")
    parser.add_argument(
        "--generations",
        type=whole_number(1, 1000),
        default=6,
        metavar="N",
        help="in all, with those that the file already has (default: %(default)s)",
    )
    parser.add_argument(
        "--games", type=whole_number(1, 10**7), default=1000, metavar="N", help="in each generation"
    )
    parser.add_argument(
        "--positions",
        type=whole_number(1, 1000),
        default=1,
        metavar="N",
        help="valued for each move (default: 1, which looks at no reply)",
    )
    parser.add_argument(
        "--jobs", type=whole_number(1, 1024), metavar="N", help="default: one for each core"
    )


def run(options: Namespace) -> int:
    from tqdm import tqdm

    from wyps._engine.bots.training import Mapper, generations
    from wyps._services.botkit.cores import every_core, watched

    if not options.out.parent.is_dir():
        raise CannotRun(f"there is no folder {options.out.parent}")
    start = _start(options.out, options.variant)
    left = options.generations - start.generations
    if left <= 0:
        _say(f"{options.out} already has {start.generations} generations: ask for more to go on")
        return 0
    with ExitStack() as stack:
        mapper: Mapper = map
        if options.jobs != 1:
            pool = stack.enter_context(every_core(options.jobs))
            mapper = lambda play, tasks: watched(pool.imap(play, tasks))  # noqa: E731
        bar = stack.enter_context(tqdm(total=left * options.games, unit="game", disable=None))
        made = generations(start, options.games, options.positions, mapper, bar.update)
        for network, losses in islice(made, left):
            _write(options.out, network)
            bar.write(
                f"generation {network.generations} of {options.generations}: {network.games} games,"
                f" cross-entropy {losses.value:.3f} of values and {losses.choice:.3f} of moves",
                sys.stderr,
            )
    return 0


def _start(path: Path, variant: str) -> "Network":
    from wyps._engine.bots.networks import Network

    try:
        with path.open("rb") as file:
            found = Network.from_json(file.read(_MOST_BYTES))
    except FileNotFoundError:
        return Network.untaught(variant)
    except OSError as error:
        raise CannotRun(f"cannot read {path}: {error.strerror}") from error
    except ValueError:
        _say(f"{path} holds no network to resume from, and will be replaced")
        return Network.untaught(variant)
    if found.variant != variant:
        _say(f"starting from the network of {found.variant} in {path}")
        return Network(found.weights, variant)
    _say(f"resuming after generation {found.generations}")
    return found


def _write(path: Path, network: "Network") -> None:
    """Whole or not at all, so that an interruption loses one generation at most."""
    draft = path.with_name(f"{path.name}.new")
    try:
        draft.write_text(network.to_json())
        draft.replace(path)
    except OSError as error:
        raise CannotRun(f"cannot write {path}: {error.strerror}") from error


def _say(text: str) -> None:
    print(text, file=sys.stderr)
