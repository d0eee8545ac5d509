"""Pair the next round of a Swiss from a TRF file, by the FIDE Dutch system."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from wyps._services.competitions.tournaments.formats import dutch, trf
from wyps._services.core.decoding import MIB, decoded, file_bytes
from wyps._services.core.refusals import CannotRun


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE.trf", help=f"at most {trf.LARGEST_FILE // MIB} MiB"
    )


def run(options: Namespace) -> int:
    try:
        report = trf.read(decoded(file_bytes(options.file, trf.LARGEST_FILE)))
    except trf.BadReport as error:
        raise CannotRun(f"{options.file}: {error}") from error
    if len(report.rows) > dutch.LARGEST_FIELD:
        raise CannotRun(
            f"{len(report.rows)} players are too many: the limit is {dutch.LARGEST_FIELD}"
        )
    if report.planned_rounds and report.rounds_paired >= report.planned_rounds:
        raise CannotRun(f"all {report.planned_rounds} rounds have been paired")
    try:
        pairs = dutch.pair(report)
    except dutch.NoLegalPairing as error:
        print(f"wyps: {error}.", file=sys.stderr)
        return 1
    print(len(pairs), *(f"{first} {second}" for first, second in pairs), sep="\n")
    return 0
