"""The five levels, weakest first."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Level:
    name: str
    longest_word: int | None
    # The standard deviation of its error in valuing a move. An empty cell on a route costs 2.
    misjudgement: float


LEVELS = {
    level.name: level
    for level in (
        Level("novice", longest_word=3, misjudgement=4.0),
        Level("casual", longest_word=4, misjudgement=2.5),
        Level("club", longest_word=5, misjudgement=1.2),
        Level("expert", longest_word=None, misjudgement=0.6),
        Level("champion", longest_word=None, misjudgement=0.01),
    )
}
