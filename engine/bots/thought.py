"""What a bot's thinking comes to."""

from dataclasses import dataclass

from wyps._engine.notation import Move

WIN = 1.0
ALTERNATIVES = 3


@dataclass(frozen=True)
class Effort:
    # The positions whose moves it looked for and valued, that on the board included.
    positions: int
    depth: int


@dataclass(frozen=True)
class Thought:
    # The move, then the next best, each with its value to the mover: from -1, lost, to 1, won.
    ranking: list[tuple[Move, float]]
    effort: Effort

    @property
    def move(self) -> Move:
        return self.ranking[0][0]

    @property
    def value(self) -> float:
        return self.ranking[0][1]
