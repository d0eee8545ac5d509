"""Suspend, reinstate or rename an account, reset its password, or give it a role."""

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
    "moderator": "make an account a moderator",
    "moderators": "list the moderators",
    "organiser": "let an account organise, where that is limited to named accounts",
    "organisers": "list the named organisers",
}
_ROLES = ("moderator", "organiser")
_LISTS = ("suspended", "moderators", "organisers")


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, dest="action", metavar="ACTION")
    for name, meaning in _ACTIONS.items():
        action = actions.add_parser(name, help=meaning, description=meaning)
        if name not in _LISTS:
            action.add_argument("name", metavar="NAME")
        if name in _ROLES:
            action.add_argument("--remove", action="store_true", help="take the role away")
        if name == "rename":
            action.add_argument("new_name", metavar="NEW_NAME")
        add_data(action)


def run(options: Namespace) -> int:
    from wyps._services.players import administration as accounts
    from wyps._services.players import codes, roles

    try:
        with database(options) as connection:
            if options.action == "suspended":
                for name in accounts.suspended(connection):
                    print(name)
            elif options.action in _LISTS:
                for name in roles.holders(connection, options.action.removesuffix("s")).values():
                    print(name)
            elif options.action in _ROLES:
                accounts.set_role(connection, options.name, options.action, held=not options.remove)
                has = "does not have" if options.remove else "has"
                print(f"{options.name} {has} the role of {options.action}.")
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
