"""Import a finished tournament from TRF, CSV or xlsx, and rate its games."""

from argparse import ArgumentParser, Namespace
from datetime import date
from pathlib import Path

from wyps._services.cli.options import add_data, settings_for_one_part
from wyps._services.core.refusals import CannotRun, Refusal

NAME = "import"

_PASSED_ON = "variant size name date format match first_name_first date_order encoding sheet"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="at most 2 MiB")
    add("--variant", required=True)
    add("--size", required=True, type=int)
    add("--director", required=True, metavar="NAME", help="the account that is shown as importer")
    add("--preview", action="store_true", help="show the names and the table, and store nothing")
    add("--unrated", action="store_true", help="change no rating")
    add("--name", help="the tournament's (default: the title in a TRF)")
    add("--date", type=date.fromisoformat, help="its first day, if the file does not say")
    add("--format", choices=("swiss", "round-robin", "knockout"))
    add("--match", action="append", default=[], metavar="N:NAME", help="player N's account")
    add("--first-name-first", action="store_true", help="make `Doyle, Pat` the account `Pat Doyle`")
    add("--date-order", choices=("dmy", "mdy", "ymd"))
    add("--encoding")
    add("--sheet")
    add_data(parser)


def run(options: Namespace) -> int:
    from wyps._services.competitions.imports import commands, reading
    from wyps._services.core.backend import Backend
    from wyps._services.core.decoding import file_bytes
    from wyps._services.core.tables.sheets import LARGEST_FILE
    from wyps._services.players import queries as players

    data = file_bytes(options.file, LARGEST_FILE)
    given = {name: getattr(options, name) for name in _PASSED_ON.split()}
    try:
        with Backend(settings_for_one_part(options)) as backend:
            with backend.connection() as connection:
                director = players.id_of(connection, options.director)
                request = reading.request_for(data, director, rated=not options.unrated, **given)
                seen = commands.preview(connection, request)
            print(f"{seen['name']}: {seen['format']}, {seen['games']} games")
            rows = {row["player"]: row for row in seen["standings"]}
            for match in seen["players"]:
                row = rows[match["player"]]
                print(
                    f"{match['number']:>4}: {match['name']} is {match['player']} "
                    f"({match['account']} account), rank {row['rank']}, points {row['points']}"
                )
            for warning in seen["warnings"]:
                print(warning)
            if options.preview:
                return 0
            outcome = backend.transact(lambda t: commands.import_results(t, request))
    except Refusal as refusal:
        raise CannotRun(f"{options.file}: {refusal}") from refusal
    tournament = outcome.tournament.state
    rated = "rated" if tournament.terms.rated else "unrated"
    if outcome.is_new:
        print(f"Imported as the {rated} tournament {tournament.id}.")
    else:
        print(f"Nothing was added: these results are the {rated} tournament {tournament.id}.")
        if tournament.terms.rated != request.wishes.rated:
            print("Its director can cancel it, and then the file can be imported again.")
    return 0
