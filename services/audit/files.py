"""Reading the files that an auditor brings: records, receipts, keys and checkpoints."""

import json
import os
import re
from base64 import b64decode
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec

from wyps._engine.errors import quoted
from wyps._events import notes
from wyps._services.audit.checkpoints import Checkpoint
from wyps._services.audit.findings import printable
from wyps._services.audit.tlog import ORIGIN_PREFIX, TreeHead
from wyps._services.core.decoding import MIB, decoded, file_bytes
from wyps._services.core.refusals import CannotRun
from wyps._services.lexicons import cache, reading

LARGEST_RECORD = 512 * MIB
# Of receipts, keys and checkpoints.
LARGEST_OTHER_FILE = 16 * MIB

_ERROR_FIELDS = {"title", "status", "detail"}
_GAP = re.compile(r"[\s\ufeff\x00\x1a]*")


class _Doubled:
    """Stands for a field that is given twice. No hash or signature can match it."""


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        fields[name] = _Doubled() if name in fields else value
    return fields


def text_in(path: Path, limit: int = LARGEST_OTHER_FILE) -> str:
    return decoded(file_bytes(path, limit))


def _values(path: Path, expected: str, limit: int = LARGEST_OTHER_FILE) -> Iterator[Any]:
    """One JSON value, or several, one after another."""
    text, decoder, at, is_empty = (
        text_in(path, limit),
        json.JSONDecoder(object_pairs_hook=_object),
        0,
        True,
    )
    while (gap := _GAP.match(text, at)) and (gap.end() < len(text) or is_empty):
        try:
            value, at = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            where = f"it is not JSON, or is cut off, at line {error.lineno}, column {error.colno}"
            cause = where if text.strip() else "it is empty"
            raise CannotRun(f"{path} is not {expected}: {cause}") from error
        except (ValueError, RecursionError) as error:
            cause = "it holds a number too long or nesting too deep"
            raise CannotRun(f"{path} is not {expected}: {cause}") from error
        if isinstance(value, dict) and value.keys() >= _ERROR_FIELDS and "refusal" not in value:
            said = printable(str(value["detail"])[:300])
            raise CannotRun(f"{path} is not {expected}, but a server's refusal: {said}")
        is_empty = False
        yield value


def is_evidence(value: object) -> bool:
    return isinstance(value, dict) and "evidence" in value and "stream" not in value


def records_in(path: Path, *, or_evidence: bool = False) -> Iterator[dict[str, Any]]:
    for value in _values(path, "a record", LARGEST_RECORD):
        is_record = isinstance(value, dict) and isinstance(value.get("events"), list | _Doubled)
        if not (is_record or (or_evidence and is_evidence(value))):
            raise CannotRun(
                f"{path} is not a record, since it has no list of events: "
                "download one from /api/v1/games/ID/record"
            )
        yield value


class _Receipt(msgspec.Struct):
    stream: str
    version: int
    hash: str
    key_id: str
    signature: str


class _Refusal(_Receipt):
    player: str
    move: str
    ply: int
    arrived: int
    deadline: int


def receipts_in(path: Path) -> Iterator[dict[str, Any]]:
    """Receipts or refusals: bare, in a list, or in the whole answer that brought them."""
    for value in _values(path, "a receipt"):
        for item in value if value and isinstance(value, list) else [value]:
            answer: Any = item if isinstance(item, dict) else {}
            found = answer.get("receipt", answer.get("refusal", answer))
            try:
                shape = _Refusal if isinstance(found, dict) and "arrived" in found else _Receipt
                if msgspec.convert(found, shape).version < 1:
                    raise ValueError("its version is below 1")
            except ValueError as error:
                raise CannotRun(f"{path} is not a receipt: {str(error).lower()}") from error
            yield found


def _as_signed(path: Path) -> str:
    """A note as it was signed, whatever an editor has done to its line ends."""
    lines = [*filter(None, (line.strip(" \t\0\x1a\ufeff") for line in text_in(path).splitlines()))]
    text = "".join(f"{line}\n" for line in lines if not line.startswith(notes.DASH))
    return f"{text}\n" + "".join(f"{line}\n" for line in lines if line.startswith(notes.DASH))


def is_note(path: Path) -> bool:
    """Whether it begins like one. A pipe is not looked into, since it can be read only once."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return bool(re.match(rb"[^\w{\[]*wyps[ /]", file.read(256).replace(b"\0", b"")))
    return False


def note_in(path: Path) -> str:
    """A checkpoint, or a head of the transparency log's tree."""
    note = _as_signed(path)
    try:
        (TreeHead if note.startswith(ORIGIN_PREFIX) else Checkpoint).from_note(note)
    except ValueError as error:
        raise CannotRun(
            f"{path} is not a checkpoint: download one from /api/v1/log/checkpoint "
            "or /api/v1/checkpoints/latest"
        ) from error
    return note


def checkpoint_in(path: Path) -> str:
    note = _as_signed(path)
    try:
        Checkpoint.from_note(note)
    except ValueError as error:
        raise CannotRun(
            f"{path} is not a checkpoint: download one from /api/v1/checkpoints/latest"
        ) from error
    return note


def pins_in(given: Iterable[str]) -> set[str]:
    """Public keys or their ids, in hex. Each is given as such, or as a file that holds them."""
    pins = set()
    for key in given:
        text = text_in(Path(key)) if os.path.isfile(key) else key  # noqa: PTH113
        listed = re.findall(r'"public_key"\s*:\s*"([^"]*)"', text) or text.split() or [""]
        pins |= {_pin(word.strip('"')) for word in listed}
    return pins


def _pin(word: str) -> str:
    if re.fullmatch(r"[0-9a-fA-F]{16}|[0-9a-fA-F]{64}", word):
        return word.lower()
    with suppress(ValueError):
        # A note's verifier key has a name and an id in front, and a byte for its algorithm.
        key = b64decode(re.sub(r"^[^+]+\+[0-9a-f]{8}\+", "", word), validate=True)
        if len(key) == 32 or (len(key) == 33 and key[0] == 1):
            return key[-32:].hex()
    raise CannotRun(
        f"--key: {quoted(word)} is neither a public key from /api/v1/keys nor a file of keys"
    )


class WordFiles:
    """The files named with --lexicon. A plain one gets its stones from the record."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._files = {
            path: reading.every_reading(path) for path in paths if not reading.shipped_as(path)
        }

    def shelve_for(self, record: Mapping[str, Any]) -> None:
        wanted = record.get("stones")
        for digest, stones in wanted.items() if isinstance(wanted, dict) else ():
            for file in chain.from_iterable(self._files.values()):
                if isinstance(stones, str) and not cache.at_hand(digest):
                    with suppress(CannotRun):
                        cache.put(file.lexicon(stones))

    def excuse(self) -> str:
        names = ", ".join(map(str, self._files))
        return f" ({names} has other words)" if names else ""
