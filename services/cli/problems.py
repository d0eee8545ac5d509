"""Mine problems from self-play, on every core: win in one, and win in two against any defence."""

import json
import secrets
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from itertools import count, cycle, islice

from wyps._engine.errors import InvalidPosition
from wyps._engine.position import Position
from wyps._engine.problems.problem import GOALS, GOALS_BY_VARIANT, Goal, Problem
from wyps._engine.variants import VARIANTS
from wyps._services.cli.options import whole_number
from wyps._services.core.refusals import CannotRun


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--count", type=whole_number(1, 100_000), default=10, metavar="N", help="default: 10")
    add("--variant", choices=VARIANTS, default="standard", help="default: %(default)s")
    add("--size", type=whole_number(1, 99), default=7, metavar="N", help="default: 7")
    add("--goal", choices=GOALS, help="default: both in turn")
    add("--seed", help="the same seed gives the same problems (default: a new one)")
    add("--json", action="store_true", help="one a line, in place of boards")
    add("--defences", action="store_true", help="with the best defence to each solution")


def run(options: Namespace) -> int:
    from tqdm import tqdm

    from wyps._engine.bots.player import warm_up
    from wyps._services.botkit.cores import cores, every_core, watched

    seed = secrets.token_hex(4) if options.seed is None else options.seed
    orders = (
        (options.variant, options.size, goal, f"problem {seed} {number}", options.defences)
        for number, goal in zip(count(), cycle(_goals(options)))
    )
    warm_up()
    with every_core(min(cores(), options.count)) as pool:
        problems = watched(pool.imap(_mine, islice(orders, options.count)))
        bar = tqdm(problems, total=options.count, unit="problem", file=sys.stderr, disable=None)
        for problem in bar:
            bar.write(_as_json(problem) if options.json else _as_text(problem), sys.stdout)
            sys.stdout.flush()
    return 0


def _goals(options: Namespace) -> tuple[Goal, ...]:
    try:
        VARIANTS[options.variant].checked_size(options.size)
    except InvalidPosition as error:
        raise CannotRun(str(error)) from error
    goals = GOALS_BY_VARIANT.get(options.variant, ())
    if not goals:
        raise CannotRun("primes of any length are moves, so no solution could be proved")
    if options.goal not in (None, *goals):
        raise CannotRun(f"in {options.variant} only a {goals[0]} can be proved")
    return (options.goal,) if options.goal else goals


def _mine(order: tuple[str, int, Goal, str, bool]) -> Problem:
    from wyps._engine.problems.lines import with_defences
    from wyps._engine.problems.mining import mine

    problem = mine(*order[:4])
    return with_defences(problem) if order[4] else problem


def _as_json(problem: Problem) -> str:
    return json.dumps({name: value for name, value in asdict(problem).items() if value})


def _as_text(problem: Problem) -> str:
    position = Position.from_json(problem.position)
    task = f"{problem.goal.replace('-', ' ').capitalize()}, grade {problem.grade}."
    lines = (f"{move}, {line.reply}, {line.finish}" for move, line in problem.lines.items())
    return "\n".join([str(position), task, "Solutions:", *(list(lines) or problem.solutions), ""])
