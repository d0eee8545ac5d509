"""What sets a variant apart: sizes, words, racks, which stones turn, and when a game is won."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from wyps._engine.board import Colour
from wyps._engine.errors import InvalidPosition, either, quoted
from wyps._engine.lexicons.lexicon import Lexicon
from wyps._engine.supply import Supply

if TYPE_CHECKING:
    from wyps._engine.position import Position


class Verdict(NamedTuple):
    winner: Colour
    reason: Literal["connection", "passing"]


class Turn(NamedTuple):
    """What the mover may do. Each value is the reason against it, or None if it is allowed."""

    placing: str | None
    actions: Mapping[str, str | None]


def only_placing(position: "Position") -> Turn:
    return Turn(None, {})


@dataclass(frozen=True, repr=False)
class Variant:
    name: str
    sizes: tuple[int, ...]
    lexicon: Lexicon
    supply: type[Supply]
    # When a connection wins: at once, if it stands after one reply, or on the full board.
    connection_wins: Literal["at once", "after a reply", "on the full board"]
    # Any other way for the game to end.
    other_verdict: Callable[["Position"], Verdict | None] | None = None
    turn: Callable[["Position"], Turn] = only_placing
    first_to_move: Colour = "black"
    straight_words_turn_all: bool = False

    def __reduce__(self) -> tuple[Callable[[object], "Variant"], tuple[str]]:
        # A position sent to another process must not carry the word list with it.
        from wyps._engine.variants import variant_named

        return variant_named, (self.name,)

    def checked_size(self, size: object) -> int:
        if type(size) is not int or size not in self.sizes:
            raise InvalidPosition(
                f"{self.name} is played on size {either(self.sizes)}, not {quoted(size)}"
            )
        return size
