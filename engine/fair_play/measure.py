"""What is known of one move."""

from dataclasses import dataclass

# Raise it when `measuring.py` would give other values. Games are then measured again.
VERSION = 1
# The engine ranks this many moves, and any other comes after them.
RANKED = 128


@dataclass(frozen=True)
class Measure:
    length: int
    # A place in `rarity.RARITIES`, if the word list is graded.
    rarity: int | None
    # The word's letters that were on the board already.
    borrowed: int
    # The stones that it placed or turned, and the most that any move could.
    gained: int
    most_gained: int
    # The different sets of cells that a move could gain.
    choices: int
    rank: int
    # In chances of winning: behind the engine's move, and ahead of the best short everyday word.
    loss: float
    edge: float
    seconds: float = 0.0

    @property
    def hardness(self) -> int:
        """A point for each letter after the third, and each from the board after the first."""
        return max(0, self.length - 3) + max(0, self.borrowed - 1)
