"""Draw a game from its record or from a match's file, at any ply."""

from argparse import ArgumentParser, Namespace

from wyps._services.cli.options import whole_number
from wyps._services.cli.verify import add_record
from wyps._services.core.refusals import CannotRun


def add_arguments(parser: ArgumentParser) -> None:
    add_record(parser)
    parser.add_argument(
        "--ply",
        type=whole_number(0, 100_000),
        metavar="N",
        help="after this many moves (default: all)",
    )
    parser.add_argument(
        "--game", metavar="ID", help="which game, if the file holds several; in a match, its number"
    )


def run(options: Namespace) -> int:
    from wyps._services.audit import files
    from wyps._services.audit.findings import Fault, printable
    from wyps._services.audit.verify import games_in
    from wyps._services.botkit.matches import records, replay
    from wyps._services.games.past import as_text

    if records.is_match(options.file):
        try:
            print("\n".join(map(printable, replay.lines(options.file, options.game, options.ply))))
        except replay.WrongRecord as error:
            print(printable(f"FAILED: {str(error).rstrip('.')}."))
            return 1
        return 0
    words, found, wanted = files.WordFiles(options.lexicon), [], options.game
    try:
        for record in files.records_in(options.file):
            words.shelve_for(record)
            found += [game for game in games_in(record) if wanted in (None, game.id)]
        if len(found) != 1:
            some = ", ".join(printable(game.id) for game in found[:5])
            raise CannotRun(
                f"{options.file} holds {len(found)} games: choose one with --game, such as {some}"
                if found
                else f"{options.file} holds no game {wanted or 'yet'}"
            )
        steps, names = found[0].judged()
    except Fault as fault:
        print(printable(f"FAILED: {str(fault).rstrip('.')}."))
        return 1
    last = steps[-1].after.ply
    ply = last if options.ply is None else options.ply
    if ply > last:
        raise CannotRun(f"--ply: the game has reached only ply {last}")
    names = {id: printable(name) for id, name in names.items()}
    text = as_text([step for step in steps if step.after.ply <= ply], names)
    print("\n".join(map(printable, text.splitlines())))
    return 0
