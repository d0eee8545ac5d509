"""Suspend, reinstate or rename an account, or reset its password."""

import os
from argparse import ArgumentParser, Namespace

from wyps._services.cli.options import add_data, database, running_stack
from wyps._services.core.refusals import CannotRun, Refusal

_ACTIONS = {
    "suspend": "stop an account from signing in and from using its tokens",
    "reinstate": "end a suspension",
    "rename": "give an account another name, everywhere at once",
    "reset-password": "revoke an account's password and tokens, and print a link for a new one",
    "suspended": "list the suspended accounts",
}


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, dest="action", metavar="ACTION")
    for name, meaning in _ACTIONS.items():
        action = actions.add_parser(name, help=meaning, description=meaning)
        if name != "suspended":
            action.add_argument("name", metavar="NAME")
        if name == "rename":
            action.add_argument("new_name", metavar="NEW_NAME")
        add_data(action)


def run(options: Namespace) -> int:
    from wyps._services.players import administration as accounts
    from wyps._services.players import codes

    try:
        with database(options) as connection:
            if options.action == "suspended":
                for name in accounts.suspended(connection):
                    print(name)
            elif options.action == "rename":
                new_name = accounts.rename(connection, options.name, options.new_name)
                print(f"{options.name} is now {new_name}, and signs in by that name.")
            elif options.action == "reset-password":
                code = accounts.reset_password(connection, options.name)
                print(codes.link(_site(options), "reset", code))
            else:
                suspended = options.action == "suspend"
                accounts.set_suspended(connection, options.name, suspended=suspended)
                print(f"{options.name} is {'suspended' if suspended else 'reinstated'}.")
    except Refusal as refusal:
        raise CannotRun(str(refusal)) from refusal
    return 0


def _site(options: Namespace) -> str:
    stack = running_stack(options)
    url = stack.get("public_url") or os.environ.get("WYPS_PUBLIC_URL") or stack.get("url", "")
    return str(url).rstrip("/")
