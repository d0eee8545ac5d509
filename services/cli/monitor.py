"""Mirror a server's whole log and check it, with no account and no database."""

import signal
import time
from argparse import ArgumentParser, Namespace
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from wyps._services.cli.audit import add_jobs
from wyps._services.cli.options import web_address, whole_number
from wyps._services.cli.verify import add_key
from wyps._services.core.refusals import CannotRun

if TYPE_CHECKING:
    from wyps._services.monitor.passes import Outcome
    from wyps._services.monitor.watch import Watch


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("url", type=web_address, metavar="URL", help="the server's address")
    parser.add_argument(
        "--state", type=Path, required=True, metavar="DIR", help="the folder for the mirror"
    )
    parser.add_argument("--once", action="store_true", help="catch up, and then end")
    add_key(parser)
    parser.add_argument(
        "--compare",
        type=Path,
        action="append",
        default=[],
        metavar="PATH",
        help="another monitor's folder, or a checkpoint that someone kept; may be repeated",
    )
    parser.add_argument(
        "--recheck",
        action="store_true",
        help="ask again about all old streams, tables, ratings and names, not only some in turn",
    )
    parser.add_argument(
        "--every",
        type=whole_number(1, 86_400),
        default=30,
        metavar="SECONDS",
        help="the pause between passes (default: %(default)s)",
    )
    add_jobs(parser)


def run(options: Namespace) -> int:
    from wyps._services.audit import files
    from wyps._services.monitor import passes
    from wyps._services.monitor.server import Server
    from wyps._services.monitor.watch import Dishonest, Watch

    pins, others = files.pins_in(options.key), _notes_of_others(options.compare)
    try:
        server = Server(options.url)
    except ValueError as error:
        raise CannotRun(f"{options.url} is not an address: {error}") from error
    # So that a service manager's stop ends the judging processes too.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with closing(server), passes.opened(options.state.expanduser()) as mirror:
            return _watch(Watch(server, mirror, pins), options, others)
    except Dishonest as finding:
        _say(f"FAILED: {finding}.")
        _name_evidence([finding.file] if finding.file else [])
        return 1
    finally:
        signal.signal(signal.SIGTERM, before)


def _notes_of_others(paths: list[Path]) -> dict[str, str]:
    from wyps._services.audit import files
    from wyps._services.monitor.passes import CHECKPOINT_FILE, TREE_FILE

    inside = (TREE_FILE, CHECKPOINT_FILE)
    listed = (file for p in paths for file in ([p / n for n in inside] if p.is_dir() else [p]))
    return {str(file): files.note_in(file) for file in listed}


def _watch(watch: "Watch", options: Namespace, others: dict[str, str]) -> int:
    from wyps._events.signing import key_id
    from wyps._services.monitor import passes

    is_a_stranger, said = not (options.key or watch.trusted), set[str]()
    for number in count():
        everything = options.recheck and not number
        outcome = passes.run(watch, others, options.jobs, everything=everything)
        if is_a_stranger and watch.mirror.last_number():
            named = ", ".join(sorted(map(key_id, watch.trusted)))
            _say(f"Key {named} was taken on trust. Later runs accept only it and its successors.")
            is_a_stranger = False
        lines = [*outcome.remarks, *(f"UNCHECKED {why.rstrip('.')}." for why in outcome.unchecked)]
        _say(*(line for line in lines if line not in said))
        if outcome.faults:
            return _failed(outcome)
        verdict, is_well = _verdict(outcome, watch.server.url)
        if options.once and not is_well:
            raise CannotRun(_printable(verdict))
        # A pass that found nothing new says nothing.
        if (news := verdict.partition(". ")[0]) not in said:
            _say(verdict if is_well else f"Waiting: {verdict}.")
        if options.once:
            break
        said = {*lines, news}
        time.sleep(options.every)
    return 0


def _verdict(outcome: "Outcome", url: str) -> tuple[str, bool]:
    if outcome.down:
        return f"cannot read {url}, which is no sign of fraud: {outcome.down}", False
    if outcome.unchecked:
        return "nothing was found wrong, but some streams cannot be checked by this release", False
    return f"All is well {outcome.summary}", True


def _failed(outcome: "Outcome") -> int:
    _say(*(f"BAD {subject}: {why.rstrip('.')}." for subject, why in outcome.faults.items()))
    _say(f"FAILED: {len(outcome.faults):,} bad{f', {outcome.summary}' if outcome.summary else '.'}")
    _name_evidence(outcome.evidence)
    return 1


def _name_evidence(paths: list[Path]) -> None:
    _say(*(f"Anyone can confirm it with: wyps verify {path}" for path in paths))


def _printable(line: str) -> str:
    from wyps._services.audit.findings import printable

    return printable(line)


def _say(*lines: str) -> None:
    for line in lines:
        print(_printable(line), flush=True)
