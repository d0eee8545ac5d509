"""Add a word list, list them, or change the default."""

import os
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from wyps._services.cli.options import add_data, server_url
from wyps._services.core.decoding import MIB, decoded, file_bytes
from wyps._services.core.refusals import CannotRun, Refusal

if TYPE_CHECKING:
    from wyps._events.connection import Connection


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    add = actions.add_parser("add", help="add a word list from a file with one word a line")
    add.add_argument("file", type=Path, metavar="FILE", help="at most 64 MiB and a million words")
    add.add_argument("--name", help="by which games choose it (default: the file's)")
    add.add_argument(
        "--stones",
        metavar="COUNTS",
        help="such as 'E 17, A 11, I R S 10', or a file of that (default: 136, by frequency)",
    )
    add.add_argument("--encoding", metavar="NAME", help="such as windows-1250, if it asks for one")
    add.add_argument(
        "--turkish",
        action=BooleanOptionalAction,
        help="whether i with a dot and without are two letters (default: if the list has both)",
    )
    add.add_argument("--first-word", action="store_true", help="ignore the rest of each line")
    add.add_argument(
        "--all-letters", action="store_true", help="give a stone even to the rarest letters"
    )
    default = actions.add_parser("default", help="choose the list for new games that name none")
    default.add_argument("name", metavar="NAME", help="a list's name, or built-in")
    default.add_argument(
        "--variant", action="append", help="may be repeated (default: all that have letters)"
    )
    listing = actions.add_parser("list", help="list the word lists")
    for action, act in ((add, _add), (default, _make_default), (listing, _list)):
        add_data(action)
        action.set_defaults(act=act)


def run(options: Namespace) -> int:
    import psycopg

    from wyps._services.core import schema

    url = server_url(options, "database_url")
    schema.prepare(url)
    with psycopg.connect(url, autocommit=True) as connection:
        try:
            options.act(connection, options)
        except Refusal as refusal:
            raise CannotRun(str(refusal).removeprefix("lexicon: ")) from refusal
    return 0


def _add(connection: "Connection", options: Namespace) -> None:
    from wyps._services.lexicons import commands, reading

    counts = options.stones
    if counts and os.path.isfile(counts):  # noqa: PTH113 (Path raises if it is too long for a name)
        counts = decoded(file_bytes(Path(counts), MIB))
    stones = None if counts is None else reading.stones_in(counts)
    file = reading.word_file(options.file, options.encoding, options.turkish, options.first_word)
    reading.require_playable_size(file.words)
    if options.all_letters and not stones:
        stones = reading.stones_by_frequency(file.words)
    lexicon = file.lexicon(stones)
    from_file = "-".join(options.file.name.partition(".")[0].split())
    name = commands.add(connection, options.name or from_file, lexicon)
    print(f"The word list {name} has {len(lexicon.words):,} words. Its hash is {lexicon.digest}.")
    bag = ", ".join(f"{letter} {count}" for letter, count in Counter(lexicon.stones).most_common())
    print(f"Its {len(lexicon.stones)} stones: {bag}.")
    if file.is_turkish:
        print("It was read as Turkish, in which I and İ are two letters.")
    if file.layout.has_definitions:
        print("Only the first word of each line was read.")
    if not (stones or file.stones) and (rare := file.rare_letters() - set(lexicon.stones)):
        print(
            f"Warning: too few words have {' '.join(sorted(rare))} for a stone to be of use. "
            "To keep them, add the list again with --all-letters or --stones."
        )
    for reason, tally in file.left_out.items():
        print(f"Lines left out {reason}: {tally.lines:,}. The first is {tally.first}.")
    if dropped := file.words.difference(lexicon.words):
        print(f"Words left out for lack of a stone: {len(dropped):,}, such as {min(dropped)}.")


def _make_default(connection: "Connection", options: Namespace) -> None:
    from wyps._engine.errors import either
    from wyps._services.lexicons import commands

    variants = options.variant or commands.WORD_VARIANTS
    if not set(variants) <= set(commands.WORD_VARIANTS):
        raise CannotRun(f"--variant must be {either(commands.WORD_VARIANTS)}")
    commands.make_default(connection, options.name, variants)
    _list(connection, options)


def _list(connection: "Connection", options: Namespace) -> None:
    from wyps._services.lexicons import queries

    for shown in queries.listed(connection):
        words = f"{shown['words']:,} words, " if shown["words"] else ""
        default = shown["default_for"] and f", the default for {', '.join(shown['default_for'])}"
        print(
            f"{shown['id']}  {shown['name']}: {words}{len(shown['stones'])} stones{default or ''}"
        )
