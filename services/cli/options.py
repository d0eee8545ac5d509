"""Options that several subcommands take, and what they lead to."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from wyps._services.core.refusals import CannotRun
from wyps._services.core.settings import DEFAULT_DATA, Settings, public_url_in_environment
from wyps._services.stack.folder import DataFolder
from wyps._services.stack.ports import LOOPBACK

if TYPE_CHECKING:
    from wyps._events.connection import Connection

DEFAULT_PORT = 8000


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.isdecimal() and len(text) < 20 and least <= int(text) <= most):
            raise ArgumentTypeError(f"{text!r} is not a whole number from {least} to {most}")
        return int(text)

    return read


def web_address(text: str) -> str:
    address = urlsplit(text)
    if address.scheme not in ("http", "https") or not address.hostname:
        raise ArgumentTypeError(f"{text!r} is not an address such as http://club.example:8000")
    return text.rstrip("/")


def add_data(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--data", metavar="DIR", help=f"the data folder (default: WYPS_DATA or ./{DEFAULT_DATA})"
    )


def add_listening(parser: ArgumentParser, web_processes: str = "1") -> None:
    parser.add_argument(
        "--port",
        type=whole_number(0, 65535),
        default=DEFAULT_PORT,
        metavar="N",
        help="the web server's port; 0 takes any free one (default: %(default)s)",
    )
    parser.add_argument(
        "--host",
        default=LOOPBACK,
        metavar="ADDRESS",
        help="where the web server listens; 0.0.0.0 opens it to the network (default: %(default)s)",
    )
    parser.add_argument(
        "--public-url",
        type=web_address,
        default=public_url_in_environment(),
        metavar="URL",
        help="the address by which players reach it",
    )
    parser.add_argument(
        "--web-processes",
        type=_web_processes,
        default=web_processes,
        metavar="N",
        help="each uses up to one core; auto suits them to the machine (default: %(default)s)",
    )


def _web_processes(text: str) -> int:
    if text != "auto":
        return whole_number(1, 64)(text)
    from wyps._services.stack import sizing

    return sizing.web_processes()


def data_folder(options: Namespace) -> DataFolder:
    path = options.data or os.environ.get("WYPS_DATA") or DEFAULT_DATA
    return DataFolder(Path(path).expanduser().absolute())


def running_stack(options: Namespace) -> dict[str, Any]:
    folder = data_folder(options)
    return folder.recall("running") if folder.is_claimed() else {}


def server_url(options: Namespace, name: str) -> str:
    """`database_url` or `redis_url`. An explicit `--data` outranks the environment."""
    variable = f"WYPS_{name.upper()}"
    in_folder, in_environment = running_stack(options).get(name), os.environ.get(variable)
    url = (in_folder or in_environment) if options.data else (in_environment or in_folder)
    if not url:
        raise CannotRun(
            f"no `wyps up` is running on {data_folder(options).path}: "
            f"start it, name its folder with --data, or set {variable}"
        )
    return str(url)


def database(options: Namespace) -> "Connection":
    import psycopg

    from wyps._services.core import schema

    url = server_url(options, "database_url")
    schema.prepare(url)
    return psycopg.connect(url, autocommit=True)


def settings_for_one_part(options: Namespace) -> Settings:
    from wyps._services.core import schema
    from wyps._services.core.redis_address import why_not_an_address

    settings = Settings(
        server_url(options, "database_url"),
        server_url(options, "redis_url"),
        data_folder(options).path,
        getattr(options, "public_url", None) or public_url_in_environment(),
    )
    if cause := why_not_an_address(settings.redis_url):
        raise CannotRun(f"WYPS_REDIS_URL is not the address of a Redis: {cause}")
    schema.prepare(settings.database_url)
    return settings
