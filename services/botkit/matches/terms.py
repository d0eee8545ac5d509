"""What a match is, and what each of its games came to."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType

from wyps._engine.board import Colour

BASELINE = "baseline"


class Terms(Struct, frozen=True, omit_defaults=True):
    # Each is a level, `baseline`, or the command line of a program. The first meets each other.
    players: Annotated[tuple[str, ...], Meta(min_length=2)]
    variant: str
    size: int
    seed: str
    seconds: float | None
    positions: int | None
    # The version of the variant's rules. A file that names none was played under the first.
    rules: int = 1
    # A program's time for a game and its increment, in seconds.
    clock: tuple[float, float] | None = None

    @property
    def rivals(self) -> int:
        return len(self.players) - 1

    def numbers(self, games: int) -> list[int]:
        """Of that many games against each rival. The rivals take turns, a pair at a time."""
        return sorted(
            2 * (game // 2 * self.rivals + rival) + game % 2
            for game in range(games)
            for rival in range(self.rivals)
        )

    def rival_in(self, game: int) -> int:
        """An index into `players`."""
        return 1 + game // 2 % self.rivals

    def colour_of_first(self, game: int) -> Colour:
        return "white" if game % 2 else "black"

    def bag_of(self, game: int) -> str:
        """The games of a pair share a bag, with the colours swapped. All rivals get the same."""
        return f"match {self.seed} {game // 2 // self.rivals}"


@dataclass(frozen=True)
class Played:
    game: int
    black: str
    white: str
    bag: str
    moves: tuple[str, ...]
    winner: Colour
    reason: str
    # What the loser's program did wrong, if that is why it lost.
    fault: str | None = None
    # The programs' `info` lines, each with the ply at which it came.
    info: tuple[tuple[int, str], ...] | UnsetType = UNSET
