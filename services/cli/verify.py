"""Check the record of a game, a tournament or a season, with no server."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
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
    add_key(parser)


def run(options: Namespace) -> int:
    from itertools import chain, islice

    from wyps._services.audit import files
    from wyps._services.audit.findings import CannotCheck, Fault, counted, printable
    from wyps._services.audit.verify import verify
    from wyps._services.botkit.cores import cores

    pins, words = files.pins_in(options.key), files.WordFiles(options.lexicon)
    receipts = [receipt for path in options.receipt for receipt in files.receipts_in(path)]
    records = files.records_in(options.file)
    first = list(islice(records, 2))
    is_history, unused, passed, signers = len(first) > 1, receipts, 0, set[str]()
    try:
        for record in chain(first, records):
            words.shelve_for(record)
            own = [r for r in unused if not is_history or r["stream"] in _streams(record)]
            unused = [receipt for receipt in unused if receipt not in own]
            report = verify(record, own, pins, cores())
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


def _streams(record: dict[str, Any]) -> list[object]:
    games = record.get("games")
    logs = [record, *(games if isinstance(games, list) else [])]
    return [log.get("stream") for log in logs if isinstance(log, dict)]


def _print_details(report: "Report") -> None:
    from wyps._services.audit.findings import printable

    points = {"Established": report.established, "Not checked": report.unchecked}
    for heading, lines in (points | report.lists).items():
        if lines:
            print(f"\n{heading}:")
        for line in lines:
            print(f"{'-' if heading in points else ' '} {printable(line)}")
