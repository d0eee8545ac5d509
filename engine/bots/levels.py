"""The six levels, weakest first. docs/benchmarks.md has how each does against the one below."""

from dataclasses import dataclass
from typing import Literal

# About a quarter of a second on size 10.
_LEAST_WITH_NO_LIMIT = 1000


@dataclass(frozen=True)
class Level:
    name: str
    vocabulary: Literal["everyday", "decent"] = "decent"
    longest_word: int | None = None
    # The share of its words that it notices. Below 1, it can overlook a win.
    attention: float = 1.0
    # The standard deviation of its error in valuing a move, where a win is 1 and a loss -1.
    misjudgement: float = 0.0
    # How many positions it values. With 1 it looks no further than its own move.
    positions: int | None = None
    # Whether it has the network that sees the board. Then only `positions` holds it back.
    sees_board: bool = False

    @property
    def least_effort(self) -> int:
        """The positions that it values however busy the server is."""
        return self.positions or _LEAST_WITH_NO_LIMIT


LEVELS = {
    level.name: level
    for level in (
        Level("novice", "everyday", 6, attention=0.6, misjudgement=0.05, positions=1),
        Level("casual", "everyday", 7, attention=0.9, positions=3),
        Level("club", positions=1),
        Level("expert", positions=12),
        Level("master", positions=12, sees_board=True),
        Level("champion", sees_board=True),
    )
}
