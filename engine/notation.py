"""Moves as text: `CAT:a3-b3*-b4` is the word, then its path, with `*` on each turned stone."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from typing import Literal, Self, get_args

from wyps._engine.errors import IllegalMove, quoted
from wyps._engine.lexicons.words import in_capitals

# The moves that place no stone.
Action = Literal["keep", "swap", "pass", "exchange"]
ACTIONS: dict[str, Action] = {action: action for action in get_args(Action)}

_EXAMPLE = "CAT:a3-b3-b4"
_SEPARATORS = re.compile(r"[\s:,-]+")
_WORD = re.compile(r"[^\s:,-]+")
_STEP = re.compile(r"[a-z][1-9][0-9]?\*?")


class Move(str):
    """A move, which is also its notation.

    `Move("cat a3, b3*, b4")` reads the looser forms that people type, and equals
    `"CAT:a3-b3*-b4"`. Whether it is legal is for a position to say. `keep`, `swap`, `pass` and
    `exchange` are moves too, with no word and no path.
    """

    __slots__ = ()

    def __new__(cls, text: str) -> Self:
        parts = [part for part in _SEPARATORS.split(unicodedata.normalize("NFC", text)) if part]
        if len(parts) == 1 and parts[0].lower() in ACTIONS:
            return super().__new__(cls, parts[0].lower())
        if len(parts) < 2 or not parts[0].isalnum():
            raise IllegalMove(
                f"{quoted(text)} is not a move: write a word and its path, as in {_EXAMPLE}"
            )
        steps = [part.lower() for part in parts[1:]]
        for step in steps:
            if not _STEP.fullmatch(step):
                raise IllegalMove(
                    f"{quoted(step)} is not a cell: write a column and a row, as in {_EXAMPLE}"
                )
        return super().__new__(cls, f"{in_capitals(parts[0])}:{'-'.join(steps)}")

    @property
    def word(self) -> str:
        return self.rpartition(":")[0]

    @property
    def path(self) -> tuple[str, ...]:
        """The cells that the word runs through, in order."""
        steps = self.partition(":")[2]
        return tuple(steps.replace("*", "").split("-")) if steps else ()

    @property
    def turned(self) -> tuple[str, ...]:
        """The cells whose stones change colour."""
        steps = self.partition(":")[2].split("-")
        return tuple(step[:-1] for step in steps if step.endswith("*"))


def typed_move(text: str, stones: str) -> Move:
    """With Turkish stones, the word's `i` is `İ`. That of a cell, as in `i3`, stays."""
    if "İ" in stones:
        text = _WORD.sub(lambda word: in_capitals(word[0], turkish=True), text, count=1)
    return Move(text)


def move_along(word: str, path: Sequence[str], turned: Collection[str]) -> Move:
    steps = (f"{cell}*" if cell in turned else cell for cell in path)
    return str.__new__(Move, f"{word}:{'-'.join(steps)}")


def exact_moves(texts: Iterable[str]) -> list[Move]:
    """For texts that are in exact notation already, and so need not be read."""
    new = str.__new__
    return [new(Move, text) for text in texts]
