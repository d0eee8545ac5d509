"""What sets the variants apart: sizes, words, racks, which stones turn, and when a game is won."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import TYPE_CHECKING

from engine.board import COLOURS, Colour
from engine.errors import InvalidPosition, either, quoted
from engine.lexicons.lexicon import Lexicon
from engine.lexicons.primes import PRIMES
from engine.lexicons.sequences import SEQUENCES
from engine.lexicons.words import ENGLISH
from engine.supply import SharedRack, Supply

if TYPE_CHECKING:
    from engine.position import Position

# Stored games pin this. A ruling that would change an old game's outcome needs a new number.
RULES_VERSION = 1


def first_connection(position: "Position") -> Colour | None:
    return next((colour for colour in COLOURS if position.connection(colour)), None)


def connection_on_full_board(position: "Position") -> Colour | None:
    return first_connection(position) if position.is_full else None


def any_one(path: Sequence[str], theirs: Sequence[str]) -> list[tuple[str, ...]]:
    return list(combinations(theirs, min(1, len(theirs))))


@dataclass(frozen=True)
class Variant:
    name: str
    sizes: tuple[int, ...] = field(repr=False)
    lexicon: Lexicon = field(repr=False)
    supply: type[Supply] = field(default=SharedRack, repr=False)
    winner: Callable[["Position"], Colour | None] = field(default=first_connection, repr=False)
    # Given a path and the opponent's cells on it: each set of cells that the mover may turn.
    turnings: Callable[[Sequence[str], Sequence[str]], list[tuple[str, ...]]] = field(
        default=any_one, repr=False
    )

    def __reduce__(self) -> tuple[Callable[[object], "Variant"], tuple[str]]:
        # A position sent to another process must not carry the word list with it.
        return variant_named, (self.name,)

    def checked_size(self, size: object) -> int:
        if type(size) is not int or size not in self.sizes:
            raise InvalidPosition(
                f"{self.name} is played on size {either(self.sizes)}, not {quoted(size)}"
            )
        return size


VARIANTS = {
    variant.name: variant
    for variant in (
        Variant("standard", (7, 10, 13, 16), ENGLISH),
        Variant("full-board", (7, 10), ENGLISH, winner=connection_on_full_board),
        Variant("arithmetic", (7, 10, 13, 16), SEQUENCES),
        Variant("prime", (7, 10, 13, 16), PRIMES),
    )
}


def variant_named(name: object) -> Variant:
    if not isinstance(name, str) or name not in VARIANTS:
        raise InvalidPosition(f"the variant must be {either(VARIANTS)}, not {quoted(name)}")
    return VARIANTS[name]
