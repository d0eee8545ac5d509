"""Check a record, a checkpoint or a monitor's evidence, with no server."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wyps._services.audit.files import WordFiles
    from wyps._services.audit.findings import Report


def add_record(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="a record, or a player's history; at most 512 MiB"
    )
    parser.add_argument(
        "--lexicon",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="the word list, if the server's operator added it",
    )


def add_key(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--key",
        action="append",
        default=[],
        help="trust only this public key, or those in this file, and their successors",
    )


def add_arguments(parser: ArgumentParser) -> None:
    add_record(parser)
    parser.add_argument(
        "--receipt",
        "--refusal",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a move's receipt, or a signed refusal; may be repeated",
    )
    parser.add_argument(
        "--checkpoint",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a copy of /api/v1/log/checkpoint that anyone kept; may be repeated",
    )
    add_key(parser)


def run(options: Namespace) -> int:
    from itertools import chain, islice

    from wyps._services.audit import files
    from wyps._services.audit.findings import CannotCheck, Fault, counted, printable
    from wyps._services.audit.verify import verify
    from wyps._services.botkit.cores import cores

    pins, words = files.pins_in(options.key), files.WordFiles(options.lexicon)
    receipts = [receipt for path in options.receipt for receipt in files.receipts_in(path)]
    kept = [files.note_in(path) for path in options.checkpoint]
    if files.is_note(options.file):
        return _verify_note(files.note_in(options.file), kept, pins)
    records = files.records_in(options.file, or_evidence=True)
    first = list(islice(records, 2))
    if len(first) == 1 and files.is_evidence(first[0]):
        return _confirm(first[0], pins, words)
    is_history, unused, passed, signers = len(first) > 1, receipts, 0, set[str]()
    try:
        for record in chain(first, records):
            words.shelve_for(record)
            own = [r for r in unused if not is_history or r["stream"] in _streams(record)]
            unused = [receipt for receipt in unused if receipt not in own]
            report = verify(record, own, pins, cores(), kept)
            passed, signers = passed + 1, signers | {record["public_key"]}
            print(printable(f"Verified. {report.title}"))
        if unused:
            raise Fault(f"the receipt is for {unused[0]['stream']}, which is not in this file")
    except Fault as fault:
        print(printable(f"FAILED: {str(fault).rstrip('.')}."))
        return 1
    except CannotCheck as error:
        raise CannotCheck(printable(f"{error}{words.excuse()}")) from error
    if is_history:
        print(f"\nAll {passed:,} records verify, with {counted(len(receipts), 'receipt')}.")
        print(f"They are signed by {', '.join(sorted(signers))}{'' if pins else ', not pinned'}.")
        print("Each is signed alone, so this does not show that none was left out.")
    else:
        _print_details(report)
    return 0


def _verify_note(note: str, others: list[str], pins: set[str]) -> int:
    from wyps._services.monitor.comparing import verify_notes

    return _reported(lambda: verify_notes(note, others, pins), "Verified. ")


def _confirm(fields: dict[str, Any], pins: set[str], words: "WordFiles") -> int:
    from wyps._services.monitor import evidence

    words.shelve_for(fields)
    return _reported(lambda: evidence.confirm(evidence.read(fields), pins), "")


def _reported(check: Callable[[], "Report"], verdict: str) -> int:
    from wyps._services.audit.findings import CannotCheck, Fault, printable

    try:
        report = check()
    except Fault as fault:
        print(printable(f"FAILED: {str(fault).rstrip('.')}."))
        return 1
    except CannotCheck as error:
        raise CannotCheck(printable(str(error))) from error
    print(printable(verdict + report.title))
    _print_details(report)
    return 0


def _streams(record: dict[str, Any]) -> list[object]:
    games = record.get("games")
    logs = [record, *(games if isinstance(games, list) else [])]
    return [log.get("stream") for log in logs if isinstance(log, dict)]


def _print_details(report: "Report") -> None:
    from wyps._services.audit.findings import printable

    points = {"Established": report.established, "Not checked": report.unchecked}
    for heading, lines in (points | report.lists).items():
        if lines:
            print(f"\n{printable(heading)}:")
        for line in lines:
            print(f"{'-' if heading in points else ' '} {printable(line)}")
