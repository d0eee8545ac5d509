"""Let a program that speaks the line protocol of `wyps think` play on a server."""

import logging
import os
import re
import signal
import time
from argparse import ArgumentParser, Namespace
from contextlib import closing

from wyps._engine.variants import VARIANTS
from wyps._services.botkit.admission import Admission
from wyps._services.botkit.versions import version_of
from wyps._services.cli.options import web_address, whole_number
from wyps._services.cli.think import positive_seconds
from wyps._services.core.refusals import CannotRun
from wyps._services.ladder.terms import VERSION_PATTERN, VERSION_RULE


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] URL -- PROGRAM [ARGUMENT ...]"
    add = parser.add_argument
    add("url", type=web_address, metavar="URL", help="such as http://127.0.0.1:8000")
    add("program", nargs="+", metavar="PROGRAM", help="it reads positions and prints moves")
    add("--token", help="of an account that is marked as a bot (default: WYPS_TOKEN)")
    add(
        "--variant",
        action="append",
        choices=VARIANTS,
        help="accept only challenges in this one; can be repeated (default: all)",
    )
    add(
        "--lexicon",
        action="append",
        metavar="HASH",
        help="accept only challenges with this word list; can be repeated (default: built-in ones)",
    )
    add(
        "--size",
        action="append",
        type=int,
        choices=sorted({size for variant in VARIANTS.values() for size in variant.sizes}),
        help="accept only challenges on this size; can be repeated (default: all)",
    )
    seconds = whole_number(0, 10**8)
    add(
        "--min-clock",
        type=seconds,
        metavar="S",
        help="the least initial time (default: what the program's pace needs)",
    )
    add(
        "--max-clock",
        type=whole_number(1, 10**8),
        metavar="S",
        help="the most initial time; a game without a clock is then declined too",
    )
    add("--min-increment", type=seconds, default=0, metavar="S", help="default: 0")
    add(
        "--concurrency",
        type=whole_number(1, 256),
        default=1,
        metavar="N",
        help="copies of the program that think at once (default: 1)",
    )
    add(
        "--max-games",
        type=whole_number(1, 100_000),
        metavar="N",
        help="games at once (default: as many as the program's pace and their clocks allow)",
    )
    add("--ladder", action="store_true", help="also be paired on the ladder, a game at a time")
    add(
        "--bot-version",
        metavar="NAME",
        help="the ladder rates each apart (default: a hash of the command and the files it names)",
    )
    add(
        "--timeout",
        type=positive_seconds,
        default=60.0,
        metavar="S",
        help="restart a program that takes longer over a move (default: 60)",
    )


def run(options: Namespace) -> int:
    from wyps._services.botkit.bridge import Bridge, log
    from wyps._services.botkit.program import require_runnable
    from wyps._services.botkit.remote import Refused, Remote, Unreachable
    from wyps._services.botkit.turns import Turns

    token = (options.token or os.environ.get("WYPS_TOKEN", "")).strip()
    if not (token and token.isascii() and token.isprintable()):
        raise CannotRun("give a bot account's token in WYPS_TOKEN or with --token")
    require_runnable(options.program)
    admission, version = _admission(options), _version(options)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    signal.signal(signal.SIGTERM, _stop)
    remote, me, has_said = Remote(options.url, token), None, False
    try:
        while me is None:
            try:
                me = remote.call("GET", "/me")
            except Unreachable as error:
                if not has_said:
                    log.warning(
                        "%s does not answer, so trying until it does: %s", options.url, error
                    )
                has_said = True
                time.sleep(1)
        if not me.get("bot"):
            raise CannotRun('this account is a person\'s: sign one up with "bot": true')
        with closing(Turns(remote, options.program, options.concurrency, options.timeout)) as turns:
            turns.start()
            if version:
                log.info("on the ladder as version %s", version)
            with closing(Bridge(remote, me["name"], turns, admission, version)) as bridge:
                bridge.run()
    except Refused as error:
        raise CannotRun(f"{options.url} refused: {error}") from error
    return 0


def _version(options: Namespace) -> str | None:
    if options.bot_version is None:
        return version_of(options.program) if options.ladder else None
    if not options.ladder:
        raise CannotRun("--bot-version is for --ladder")
    if not re.match(VERSION_PATTERN, options.bot_version):
        raise CannotRun(f"--bot-version must be {VERSION_RULE}")
    return str(options.bot_version)


def _admission(options: Namespace) -> Admission:
    if options.max_clock and (options.min_clock or 0) > options.max_clock:
        raise CannotRun("--min-clock must not be more than --max-clock")
    return Admission(
        variants=options.variant or VARIANTS,
        lexicons=options.lexicon or [variant.lexicon.digest for variant in VARIANTS.values()],
        sizes=options.size,
        min_clock=options.min_clock,
        max_clock=options.max_clock,
        min_increment=options.min_increment,
        concurrency=options.concurrency,
        max_games=options.max_games,
    )


def _stop(*_: object) -> None:
    raise SystemExit(0)
