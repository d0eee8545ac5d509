"""Play a bot against one rival or several on every core, from mirrored bags, with no server."""

import json
import math
import secrets
import shlex
import shutil
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from wyps._engine.bots.levels import LEVELS
from wyps._engine.errors import InvalidPosition, quoted
from wyps._engine.variants import VARIANTS, variant_named
from wyps._services.botkit.matches.sprt import Sprt
from wyps._services.botkit.matches.tally import Tally
from wyps._services.botkit.matches.terms import BASELINE, Played, Terms
from wyps._services.cli.options import whole_number
from wyps._services.cli.think import positive_seconds
from wyps._services.core.refusals import CannotRun

_NAMES = ", ".join([*LEVELS, BASELINE])
_MOST_PLAYERS = 100
_MOST_GAMES = 10**7


def _number(least: float, most: float) -> Callable[[str], float]:
    def read(text: str) -> float:
        with suppress(ValueError):
            if least <= float(text) <= most:
                return float(text)
        raise ArgumentTypeError(f"{text!r} is not a number from {least:g} to {most:g}")

    return read


def _clock(text: str) -> tuple[float, float]:
    initial, plus, increment = text.partition("+")
    return _number(0.001, 86400)(initial), _number(0, 86400)(increment if plus else "0")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("players", nargs=2, metavar="PLAYER", help=f"{_NAMES}, or a program's command line")
    add("more", nargs="*", default=[], metavar="RIVAL", help="a gauntlet: the first meets each")
    add(
        "--games",
        type=whole_number(1, _MOST_GAMES),
        metavar="N",
        help="against each rival (default: 20; with --sprt, at most 20,000)",
    )
    add(
        "--sprt",
        nargs=2,
        type=_number(-1000, 1000),
        metavar=("ELO0", "ELO1"),
        help="stop once it is clear whether the first player is ELO0 (H0) or ELO1 (H1) stronger",
    )
    for flag, wrong in (("--alpha", "H1"), ("--beta", "H0")):
        about = f"the chance that --sprt wrongly says {wrong} (default: 0.05)"
        add(flag, type=_number(0.0001, 0.4), default=0.05, metavar="P", help=about)
    add("--clock", type=_clock, metavar="S+I", help="a program's seconds a game, plus some a move")
    add("--variant", choices=VARIANTS, default="standard", help="default: %(default)s")
    add("--size", type=whole_number(1, 99), default=10, metavar="N", help="default: 10")
    budget = parser.add_mutually_exclusive_group()
    budget.add_argument(
        "--seconds", type=positive_seconds, metavar="S", help="for a house bot's move (default: 1)"
    )
    budget.add_argument(
        "--positions",
        type=whole_number(1, 10**6),
        metavar="N",
        help="a budget in place of seconds, with which a seed repeats the match exactly",
    )
    add("--seed", help="for the bags and the bots (default: a new one, which is printed)")
    add("--records", type=Path, metavar="FILE", help="save each game here, and resume from it")
    add(
        "--timeout",
        type=positive_seconds,
        metavar="S",
        help="a program loses if a move takes longer (default: 10; no limit with --clock)",
    )
    add("--jobs", type=whole_number(1, 1024), metavar="N", help="games at once (default: cores)")
    add("--json", action="store_true", help="print the score as JSON")


def run(options: Namespace) -> int:
    from wyps._services.botkit.matches import records

    options.players += options.more
    if len(options.players) > _MOST_PLAYERS:
        raise CannotRun(f"a gauntlet can have at most {_MOST_PLAYERS} players")
    sprt, games = _sprt(options), options.games or (20_000 if options.sprt else 20)
    if games * (len(options.players) - 1) > _MOST_GAMES:
        raise CannotRun(f"a match can have at most {_MOST_GAMES:,} games in all")
    saved = records.read(options.records) if options.records else None
    terms = _terms(options, saved.terms if saved else None)
    if saved:
        records.require_same(options.records, saved.terms, terms)
    if options.records:
        records.begin(options.records, saved or records.Saved(terms, {}))
    tally, numbers = Tally(terms, sprt), terms.numbers(games)
    for number in numbers:
        if saved and number in saved.games:
            tally.add(saved.games[number])
    try:
        _play_the_rest(tally, numbers, options)
    finally:
        if tally.games:
            print(json.dumps(tally.to_json()) if options.json else "\n".join(tally.lines()))
    return 0


def _sprt(options: Namespace) -> Sprt | None:
    if not options.sprt:
        return None
    if len(options.players) > 2:
        raise CannotRun("--sprt compares two players, so it cannot be used in a gauntlet")
    elo0, elo1 = options.sprt
    if elo0 >= elo1:
        raise CannotRun("--sprt: ELO0 must be less than ELO1")
    return Sprt(elo0, elo1, options.alpha, options.beta)


def _terms(options: Namespace, resumed: Terms | None) -> Terms:
    """A match that is resumed keeps its seed and its version of the rules."""
    for name in options.players:
        _check_player(name, options.variant)
    rules = resumed.rules if resumed and resumed.variant == options.variant else None
    try:
        variant = variant_named(options.variant, rules)
        size = variant.checked_size(options.size)
    except InvalidPosition as error:
        raise CannotRun(str(error)) from error
    seconds = None if options.positions else options.seconds or 1.0
    unless_given = resumed.seed if resumed else secrets.token_hex(4)
    seed = unless_given if options.seed is None else options.seed
    return Terms(
        tuple(options.players),
        variant.name,
        size,
        seed,
        seconds,
        options.positions,
        variant.version,
        options.clock,
    )


def _check_player(name: str, variant: str) -> None:
    if name == BASELINE and VARIANTS[variant].connection_wins != "at once":
        raise CannotRun(f"the baseline does not play {variant}")
    if name == BASELINE or name in LEVELS:
        return
    try:
        command = shlex.split(name)
    except ValueError as error:
        raise CannotRun(f"{quoted(name)} is not a command line: {error}") from error
    if not command or not shutil.which(command[0]):
        raise CannotRun(f"{quoted(name)} is neither a bot ({_NAMES}) nor a program that can be run")


def _play_the_rest(tally: Tally, numbers: list[int], options: Namespace) -> None:
    from tqdm import tqdm

    from wyps._engine.bots.player import warm_up
    from wyps._services.botkit.cores import cores, every_core, watched
    from wyps._services.botkit.matches import playing, records

    rest = [number for number in numbers if number not in tally.games]
    if tally.is_decided or not rest:
        return
    # Compiled once here, and not by every process at the same time.
    warm_up()
    play = partial(
        playing.play, tally.terms, options.timeout or (math.inf if options.clock else 10)
    )
    progress = tqdm(total=len(numbers), initial=len(tally.games), unit="game", file=sys.stderr)
    with progress, every_core(min(len(rest), options.jobs or cores())) as pool:
        for played in watched(pool.imap_unordered(play, rest)):
            if options.records:
                records.add(options.records, played)
            tally.add(played)
            if remarks := _remarks(played):
                progress.write("\n".join(remarks), sys.stderr)
            standing = f"LLR {tally.sprt.llr:.2f}" if tally.sprt else f"{tally.score().share:.0%}"
            progress.set_postfix_str(standing, refresh=False)
            progress.update()
            if tally.is_decided:
                return


def _remarks(played: Played) -> list[str]:
    remarks = [f"Game {played.game}, ply {ply}: info {text}" for ply, text in played.info or ()]
    if played.fault:
        loser = played.black if played.winner == "white" else played.white
        remarks.append(f"Game {played.game}: {loser} lost: {played.fault}")
    return remarks
