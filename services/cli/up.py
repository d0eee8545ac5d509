"""Run the whole platform in the foreground, until Ctrl-C or SIGTERM."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from wyps._services.cli.options import add_data, add_listening, data_folder, whole_number
from wyps._services.stack import sizing


def _bot_workers(text: str) -> int | sizing.Pool:
    try:
        return sizing.bot_pool() if text == "auto" else whole_number(0, 64)(text)
    except ArgumentTypeError as error:
        raise ArgumentTypeError(f"{error}, or auto") from error


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser)
    add_listening(parser, web_processes="auto")
    parser.add_argument(
        "--bot-workers",
        type=_bot_workers,
        default=1,
        metavar="N",
        help="each thinks about one move at a time; auto follows the work, from one to as many as"
        " there are cores (default: %(default)s)",
    )
    parser.add_argument("--demo", action="store_true", help="found the bots' club, once")


def run(options: Namespace) -> int:
    from wyps._services.stack import up

    plan = up.Plan(
        options.host,
        options.port,
        options.public_url,
        options.web_processes,
        options.bot_workers,
        options.demo,
    )
    up.run(data_folder(options), plan)
    return 0
