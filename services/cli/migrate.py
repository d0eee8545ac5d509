"""Bring the database up to date. Every other part also does so when it starts."""

from argparse import ArgumentParser, Namespace

from wyps._services.cli.options import add_data, database


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser)


def run(options: Namespace) -> int:
    with database(options):
        print("The database is up to date.")
    return 0
