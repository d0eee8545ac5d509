"""The line protocol: a position in, one line out, at once."""

import codecs
import io
import json
import sys
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from wyps._engine.lexicons.lexicon import Lexicon
from wyps._engine.position import Position
from wyps._services.core.decoding import MIB
from wyps._services.core.refusals import CannotRun

LONGEST_LINE = MIB

Answer = Callable[[Position, dict[str, Any]], Iterable[str]]


def answer_each(answer: Answer, lexicon: Lexicon | None = None) -> int:
    """`answer` gives the pieces of a line, and must raise before its first piece or not at all."""
    status = 0
    for line in iter(partial(_standard_input().readline, LONGEST_LINE + 1), ""):
        if len(line) > LONGEST_LINE:
            raise CannotRun("a line of the input is too long: the limit is 1 MiB")
        if not line.strip():
            continue
        try:
            fields = _fields(line)
            sys.stdout.writelines(answer(Position.from_json(fields, lexicon=lexicon), fields))
        except ValueError as error:
            sys.stdout.write(json.dumps({"error": str(error)}))
            status = 2
        print(flush=True)
    return status


def _fields(line: str) -> Any:
    try:
        # Files that were joined end to end carry a byte-order mark in the middle too.
        return json.loads(line.lstrip("\ufeff"))
    except json.JSONDecodeError as error:
        raise ValueError(f"the line is not JSON: {error.msg}, at column {error.colno}") from error
    except (ValueError, RecursionError) as error:
        raise ValueError("the line holds a number too long or nesting too deep to read") from error


def _standard_input() -> io.TextIOWrapper:
    raw = io.BufferedReader(io.FileIO(sys.stdin.fileno(), closefd=False))
    is_utf16 = raw.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    return io.TextIOWrapper(raw, "utf-16" if is_utf16 else "utf-8-sig", errors="replace")
