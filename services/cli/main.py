"""The `wyps` command. Status 0 is success, 1 a failed check and 2 bad input."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from pkgutil import iter_modules
from types import ModuleType
from typing import NoReturn

from wyps._services import cli
from wyps._services.core.refusals import CannotRun

INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise CannotRun(f"{message} (see `{self.prog} --help`)")


def _commands() -> list[ModuleType]:
    """Each imports its heavy parts only when it runs, so that the others start quickly."""
    modules = (
        import_module(f"{cli.__name__}.{found.name}") for found in iter_modules(cli.__path__)
    )
    return [module for module in modules if hasattr(module, "add_arguments")]


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="wyps", description="Run the WYPS platform, or use its engine.")
    parser.add_argument("--version", action="version", version=f"wyps {version('wyps')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in _commands():
        name = getattr(module, "NAME", module.__name__.rpartition(".")[2])
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the locale cannot spell must not turn a success into a failure.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        options = _parser().parse_args(arguments)
        return int(options.run(options))
    except CannotRun as error:
        return _complain(str(error), 2)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has had enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        if os.environ.get("WYPS_LOG_LEVEL", "").lower() == "debug":
            raise
        return _complain(str(error) or repr(error), 1)


def _complain(message: str, status: int) -> int:
    print(f"wyps: {' '.join(message.split()).rstrip('.')}.", file=sys.stderr)
    return status
