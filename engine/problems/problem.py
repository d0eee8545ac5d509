"""A problem, and the lines that follow its solutions. Plain values, with no kernel behind them."""

from dataclasses import dataclass, field
from typing import Any, Literal

Goal = Literal["win-in-1", "win-in-2"]
GOALS: tuple[Goal, Goal] = ("win-in-1", "win-in-2")
GRADES = range(1, 6)

# Primes of any length are moves, so no search of them is exhaustive. In `modern` a second move
# would have to be proved for every way to fill a rack of up to seven.
GOALS_BY_VARIANT: dict[str, tuple[Goal, ...]] = {
    "standard": GOALS,
    "full-board": GOALS,
    "arithmetic": GOALS,
    "modern": ("win-in-1",),
}

_LEAST_DIFFICULTY_BY_GRADE = {2: 6, 3: 20, 4: 24, 5: 26}


@dataclass(frozen=True)
class Line:
    """The defence to a first move, and the position after it, with the stones drawn."""

    reply: str
    position: dict[str, Any]
    # A move that then wins, if there is one.
    finish: str | None


@dataclass(frozen=True)
class Problem:
    position: dict[str, Any]
    goal: Goal
    # Every first move that wins, the easiest to see first.
    solutions: tuple[str, ...]
    difficulty: int
    # For a win in two: the best defence to each solution, so that setting it needs no search.
    lines: dict[str, Line] = field(default_factory=dict)

    @property
    def grade(self) -> int:
        reached = (g for g, least in _LEAST_DIFFICULTY_BY_GRADE.items() if self.difficulty >= least)
        return max(reached, default=1)
