"""A match's file: its terms on the first line, then a game a line, as each one ends."""

import re
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec.structs import asdict

from wyps._services.botkit.matches.terms import Played, Terms
from wyps._services.core.decoding import MIB, decoded, file_bytes
from wyps._services.core.refusals import CannotRun

LARGEST_FILE = 256 * MIB
FORMAT = 1


@dataclass(frozen=True)
class _Heading:
    format: int
    match: Terms


@dataclass(frozen=True)
class Saved:
    terms: Terms
    games: dict[int, Played]


def is_match(path: Path) -> bool:
    """By its first words, in any of the encodings that `read` takes."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return bool(
                re.match(rb'\W*format"[\s:\d,]+"match"', file.read(400).replace(b"\0", b""))
            )
    except OSError:
        return False


def read(path: Path) -> Saved | None:
    """None if there is nothing to resume."""
    text = decoded(file_bytes(path, LARGEST_FILE)) if path.exists() else ""
    lines = [(n, line) for n, line in enumerate(text.splitlines(), 1) if line.strip()]
    if not lines:
        return None
    try:
        heading = msgspec.json.decode(lines[0][1], type=_Heading)
    except msgspec.DecodeError as error:
        raise CannotRun(f"{path} is not the record of a match: {error}") from error
    if heading.format != FORMAT:
        raise CannotRun(f"{path} was written by a newer release")
    games = {}
    for number, line in lines[1:]:
        try:
            played = msgspec.json.decode(line, type=Played)
            games[played.game] = played
        except msgspec.DecodeError as error:
            # A last line that an interruption cut short is played again.
            if number != lines[-1][0] or not _is_cut_short(line):
                raise CannotRun(f"line {number} of {path} is not a game: {error}") from error
    return Saved(heading.match, games)


def _is_cut_short(line: str) -> bool:
    """Whether it is the beginning of some JSON. A power cut can leave zeros after it."""
    begun = re.sub(r"(?:-|(?<=\d)(?:\.|e[-+]?))$", "", line.rstrip("\0"))
    try:
        msgspec.json.decode(begun)
    except msgspec.DecodeError as error:
        return "truncated" in str(error)
    return False


def require_same(path: Path, saved: Terms, asked: Terms) -> None:
    for name, was in asdict(saved).items():
        if was != (now := getattr(asked, name)):
            raise CannotRun(f"{path} holds another match: its {name} is {was}, not {now}")


def begin(path: Path, saved: Saved) -> None:
    """Written anew, so that games can be added however it was cut short or saved."""
    lines = [_Heading(FORMAT, saved.terms), *saved.games.values()]
    fresh = path.with_name(f"{path.name}.new")
    try:
        fresh.write_bytes(b"".join(map(_line, lines)))
        fresh.replace(path)
    except OSError as error:
        raise CannotRun(f"cannot write {path}: {error.strerror}") from error


def add(path: Path, played: Played) -> None:
    with path.open("ab") as file:
        file.write(_line(played))


def _line(value: object) -> bytes:
    return msgspec.json.encode(value) + b"\n"
