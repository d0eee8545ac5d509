"""What a match is, and what each of its games came to."""

from dataclasses import dataclass

from msgspec import Struct

from wyps._engine.board import Colour

BASELINE = "baseline"


class Terms(Struct, frozen=True, omit_defaults=True):
    # Each is a level, `baseline`, or the command line of a program.
    players: tuple[str, str]
    variant: str
    size: int
    seed: str
    seconds: float | None
    positions: int | None
    # The version of the variant's rules. A file that names none was played under the first.
    rules: int = 1

    def colour_of_first(self, game: int) -> Colour:
        return "white" if game % 2 else "black"

    def bag_of(self, game: int) -> str:
        """Games 0 and 1 share a bag, with the colours swapped; then 2 and 3, and so on."""
        return f"match {self.seed} {game // 2}"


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
