"""Show what is running on a data folder."""

import json
from argparse import ArgumentParser, Namespace

from wyps._services.cli.options import add_data, running_stack, server_url


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument("--json", action="store_true", help="also gives the servers' addresses")


def run(options: Namespace) -> int:
    database_url = server_url(options, "database_url")
    stack = running_stack(options)
    if stack.get("database_url") != database_url:
        stack = {}
    processes = [
        {name: value for name, value in process.items() if name != "born"}
        for process in stack.get("processes", [])
    ]
    if options.json:
        print(json.dumps(stack | {"database_url": database_url, "processes": processes}))
    elif stack:
        print(f"Running at {stack['url']}, as process {stack['pid']}.")
        for process in processes:
            print(f"{process['pid']:>8}  {process['role']} {process.get('queue', '')}".rstrip())
    else:
        print("WYPS_DATABASE_URL is set, and no `wyps up` in the data folder is using it.")
    return 0
