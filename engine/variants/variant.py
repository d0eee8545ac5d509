"""What sets a variant apart: sizes, words, racks, which stones turn, and when a game is won."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from wyps._engine.board import Colour
from wyps._engine.errors import InvalidPosition, either, quoted
from wyps._engine.lexicons.lexicon import Lexicon
from wyps._engine.supply import Supply


class Situation(Protocol):
    """What a variant's own rules may ask of a position."""

    @property
    def to_move(self) -> Colour: ...

    @property
    def supply(self) -> Supply: ...

    @property
    def is_empty(self) -> bool: ...

    @property
    def in_bag(self) -> int: ...


class Verdict(NamedTuple):
    winner: Colour
    reason: Literal["connection", "passing"]


class Turn(NamedTuple):
    """What the mover may do. Each value is the reason against it, or None if it is allowed."""

    placing: str | None
    actions: Mapping[str, str | None]


def only_placing(situation: Situation) -> Turn:
    return Turn(None, {})


@dataclass(frozen=True, repr=False, eq=False)
class Variant:
    """One version of one variant's rules."""

    name: str
    sizes: tuple[int, ...]
    lexicon: Lexicon
    supply: type[Supply]
    # When a connection wins: at once, if it stands after one reply, or on the full board.
    connection_wins: Literal["at once", "after a reply", "on the full board"]
    # Any other way for the game to end.
    other_verdict: Callable[[Situation], Verdict | None] | None = None
    turn: Callable[[Situation], Turn] = only_placing
    first_to_move: Colour = "black"
    straight_words_turn_all: bool = False
    # Stored games pin this. A ruling that could change a game's moves or result needs a new one.
    version: int = 1

    def checked_size(self, size: object) -> int:
        if type(size) is not int or size not in self.sizes:
            raise InvalidPosition(
                f"{self.name} is played on size {either(self.sizes)}, not {quoted(size)}"
            )
        return size
