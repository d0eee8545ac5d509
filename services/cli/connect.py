"""Let a program that speaks the line protocol of `wyps think` play on a server."""

import logging
import os
import signal
import time
from argparse import ArgumentParser, Namespace
from contextlib import closing
from functools import partial
from typing import Any

from wyps._engine.variants import VARIANTS
from wyps._services.cli.options import web_address
from wyps._services.cli.think import positive_seconds
from wyps._services.core.refusals import CannotRun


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
        "--timeout",
        type=positive_seconds,
        default=60.0,
        metavar="S",
        help="restart a program that takes longer over a move (default: 60)",
    )


def run(options: Namespace) -> int:
    from wyps._services.botkit.bridge import Bridge, log
    from wyps._services.botkit.program import Program, require_runnable
    from wyps._services.botkit.remote import Refused, Remote, Unreachable

    token = (options.token or os.environ.get("WYPS_TOKEN", "")).strip()
    if not (token and token.isascii() and token.isprintable()):
        raise CannotRun("give a bot account's token in WYPS_TOKEN or with --token")
    require_runnable(options.program)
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
        with closing(Program(options.program)) as program:
            Bridge(remote, program, partial(_accepts, options), options.timeout).run()
    except Refused as error:
        raise CannotRun(f"{options.url} refused: {error}") from error
    return 0


def _accepts(options: Namespace, game: dict[str, Any]) -> bool:
    known = options.lexicon or [variant.lexicon.digest for variant in VARIANTS.values()]
    return game["variant"] in (options.variant or VARIANTS) and game["lexicon"] in known


def _stop(*_: object) -> None:
    raise SystemExit(0)
