"""Play two bots against each other on every core, from mirrored bags, with no server."""

import json
import secrets
import shlex
import shutil
import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from msgspec.structs import asdict

from wyps._engine.bots.levels import LEVELS
from wyps._engine.errors import InvalidPosition, quoted
from wyps._engine.variants import VARIANTS, variant_named
from wyps._services.botkit.matches.score import Score
from wyps._services.botkit.matches.terms import BASELINE, Played, Terms
from wyps._services.cli.options import whole_number
from wyps._services.cli.think import positive_seconds
from wyps._services.core.refusals import CannotRun

_NAMES = ", ".join([*LEVELS, BASELINE])


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("players", nargs=2, metavar="PLAYER", help=f"{_NAMES}, or a program's command line")
    add("--games", type=whole_number(1, 10**7), default=20, metavar="N", help="default: 20")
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
        default=10.0,
        metavar="S",
        help="a program that takes longer over a move loses the game (default: 10)",
    )
    add("--jobs", type=whole_number(1, 1024), metavar="N", help="games at once (default: cores)")
    add("--json", action="store_true", help="print the score as JSON")


def run(options: Namespace) -> int:
    from wyps._services.botkit.matches import records

    saved = records.read(options.records) if options.records else None
    terms = _terms(options, saved.terms if saved else None)
    if saved:
        records.require_same(options.records, saved.terms, terms)
    if options.records:
        records.begin(options.records, saved or records.Saved(terms, {}))
    games = {n: game for n, game in (saved.games if saved else {}).items() if n < options.games}
    try:
        _play_the_rest(terms, games, options)
    finally:
        if games:
            _report(terms, games, as_json=options.json)
    return 0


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


def _play_the_rest(terms: Terms, games: dict[int, Played], options: Namespace) -> None:
    from tqdm import tqdm

    from wyps._engine.bots.player import warm_up
    from wyps._services.botkit.cores import cores, every_core
    from wyps._services.botkit.matches import playing, records

    if not (rest := [number for number in range(options.games) if number not in games]):
        return
    # Compiled once here, and not by every process at the same time.
    warm_up()
    progress = tqdm(total=options.games, initial=len(games), unit="game", file=sys.stderr)
    with progress, every_core(min(len(rest), options.jobs or cores())) as pool:
        for played in pool.imap_unordered(partial(playing.play, terms, options.timeout), rest):
            if options.records:
                records.add(options.records, played)
            games[played.game] = played
            if played.fault:
                loser = played.black if played.winner == "white" else played.white
                progress.write(f"Game {played.game}: {loser} lost: {played.fault}", sys.stderr)
            progress.set_postfix_str(f"{_score(terms, games).share:.0%}", refresh=False)
            progress.update()


def _score(terms: Terms, games: dict[int, Played]) -> Score:
    wins = sum(played.winner == terms.colour_of_first(n) for n, played in games.items())
    return Score(wins, len(games))


def _report(terms: Terms, games: dict[int, Played], *, as_json: bool) -> None:
    score, forfeits = _score(terms, games), sum(bool(game.fault) for game in games.values())
    if as_json:
        print(json.dumps(asdict(terms) | score.to_json() | {"forfeits": forfeits}))
        return
    print(score.sentence(*terms.players))
    lost = f", {forfeits} lost by a fault" if forfeits else ""
    print(f"{score.games} games of {terms.variant} on size {terms.size}{lost}; seed {terms.seed}")
