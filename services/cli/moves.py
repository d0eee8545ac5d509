"""Read one position a line, and answer each with a JSON array of its legal moves."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wyps._engine.position import Position, moves_in_batches
from wyps._services.cli.lines import answer_each
from wyps._services.cli.options import whole_number


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--count", action="store_true", help="answer with their number instead")
    parser.add_argument(
        "--max-length",
        type=whole_number(1, 1_000_000),
        metavar="N",
        help="leave out longer words (default: none, but primes stop at 5 digits; at most 8)",
    )
    parser.add_argument("--lexicon", type=Path, metavar="FILE", help="play with this word list")


def run(options: Namespace) -> int:
    def count(position: Position, _: dict[str, Any]) -> list[str]:
        return [str(position.count_moves(options.max_length))]

    def array(position: Position, _: dict[str, Any]) -> Iterator[str]:
        # Batch by batch, as there may be millions. No character of a move needs escaping.
        opening = '["'
        for batch in moves_in_batches(position, options.max_length):
            yield opening + '","'.join(batch)
            opening = '","'
        yield "[]" if opening == '["' else '"]'

    lexicon = None
    if options.lexicon:
        from wyps._services.lexicons.reading import lexicon_in

        lexicon = lexicon_in(options.lexicon)
    return answer_each(count if options.count else array, lexicon)
