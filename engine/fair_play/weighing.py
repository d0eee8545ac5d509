"""What a player's moves add up to, against simulated honest players. `make calibrate` fits it.

Each scale gives every move a weight. A player's score is the mean weight less twice its standard
error, so that a few remarkable moves prove little.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from math import log, sqrt
from statistics import fmean, median
from typing import Literal

import msgspec

from wyps._engine.fair_play.measure import Measure

Concern = Literal["none", "some", "strong"]
CONCERNS: tuple[Concern, ...] = ("none", "some", "strong")

FEWEST_MOVES = 30
GAMES_JUDGED_TOGETHER = 20
HASTY_SECONDS = 3
_ERRORS = 2

# What the weights are made of. Time is not: a cheat can wait, and a fast clock hurries everyone.
TRAITS: dict[str, Callable[[Measure], float]] = {
    "rarity": lambda move: move.rarity or 0,
    "length": lambda move: min(move.length, 10),
    "short": lambda move: move.length <= 3,
    "borrowed": lambda move: min(move.borrowed, 5),
    "hardness": lambda move: min(move.hardness, 10),
    "hard_and_rare": lambda move: min(move.hardness, 10) * bool(move.rarity),
    "long_and_obscure": lambda move: move.length > 4 and move.rarity == 3,
    "gained_most": lambda move: move.gained == move.most_gained,
    "hard_and_gained_most": lambda move: min(move.hardness, 10) * (move.gained == move.most_gained),
    "gained": lambda move: move.gained,
    "stones_missed": lambda move: min(move.most_gained - move.gained, 3),
    "log_rank": lambda move: log(move.rank),
    "loss": lambda move: min(move.loss, 0.2),
    "edge": lambda move: min(max(move.edge, 0), 0.2),
    "behind_a_plain_word": lambda move: move.edge < -0.005,
    # A crowded board offers everyone longer words.
    "log_choices": lambda move: log(move.choices),
    "log_choices_squared": lambda move: log(move.choices) ** 2,
    "length_by_choices": lambda move: min(move.length, 10) * log(move.choices),
    "whole_length": lambda move: move.length,
    "log_length": lambda move: log(move.length),
    "most_gained": lambda move: move.most_gained,
}


def _share(test: Callable[[Measure], object]) -> Callable[[Sequence[Measure]], float]:
    return lambda moves: fmean(bool(test(move)) for move in moves)


# What a reader is shown.
FIGURES: dict[str, Callable[[Sequence[Measure]], float]] = {
    "rare_words": _share(lambda move: (move.rarity or 0) >= 2),
    "hardness": lambda moves: fmean(move.hardness for move in moves),
    "most_stones": _share(TRAITS["gained_most"]),
    "top_three": _share(lambda move: move.rank <= 3),
    "loss": lambda moves: fmean(move.loss for move in moves),
    "seconds": lambda moves: median(move.seconds for move in moves),
    "hasty": _share(lambda move: move.rarity and move.seconds < HASTY_SECONDS),
}


@dataclass(frozen=True)
class Scale:
    coefficients: Mapping[str, float]
    # The mean weight of an honest move is 0, and this is its standard deviation within a player.
    offset: float
    spread: float
    # A score beyond this is beyond honest players of any strength.
    strong: float

    def weight(self, move: Measure) -> float:
        return self.offset + sum(k * TRAITS[name](move) for name, k in self.coefficients.items())

    def score(self, weights: Sequence[float], errors: float = _ERRORS) -> float:
        return fmean(weights) - errors * self.spread / sqrt(len(weights))


@dataclass(frozen=True)
class Strength:
    """The honest players whose mean loss by the engine is at most `loss`, and no stronger."""

    name: str
    loss: float
    # For each figure: what 1 in 20 stay below, the median, and what 1 in 20 exceed.
    figures: Mapping[str, tuple[float, float, float]]
    # For each scale: a score beyond this is unusual at this strength.
    some: Mapping[str, float]


@dataclass(frozen=True)
class Verdict:
    concern: Concern
    # The scale that gave it, and the score as a share of what is `strong` there.
    scale: str
    score: float
    strength: Strength
    # The games that were judged together.
    games: range


@dataclass(frozen=True)
class Calibration:
    # The `measure.VERSION` that it was fitted to.
    version: int
    scales: Mapping[str, Scale]
    # The strongest first.
    strengths: Sequence[Strength]

    def strength_of(self, moves: Sequence[Measure]) -> Strength:
        loss = FIGURES["loss"](moves)
        return next(strength for strength in self.strengths if loss <= strength.loss)

    def verdict(self, games: Sequence[Sequence[Measure]]) -> Verdict | None:
        """On the most telling run of games, so that later or earlier ones do not hide it.

        None if there are too few moves.
        """
        return max(
            self._verdicts(games),
            key=lambda verdict: (CONCERNS.index(verdict.concern), verdict.score),
            default=None,
        )

    def _verdicts(self, games: Sequence[Sequence[Measure]]) -> Iterator[Verdict]:
        weights = {
            name: [list(map(scale.weight, game)) for game in games]
            for name, scale in self.scales.items()
        }
        # The best of many runs is high by chance alone.
        errors = _ERRORS + log(max(1, len(games) / GAMES_JUDGED_TOGETHER))
        for first in range(max(1, len(games) - GAMES_JUDGED_TOGETHER + 1)):
            run = range(first, min(len(games), first + GAMES_JUDGED_TOGETHER))
            moves = [move for game in run for move in games[game]]
            if len(moves) < FEWEST_MOVES:
                continue
            strength = self.strength_of(moves)
            for name, scale in self.scales.items():
                score = scale.score(
                    [weight for game in run for weight in weights[name][game]], errors
                )
                passed = 2 if score > scale.strong else int(score > strength.some[name])
                yield Verdict(CONCERNS[passed], name, score / scale.strong, strength, run)


@cache
def shipped_calibration() -> Calibration:
    text = (files(__package__) / "data" / "calibration.json").read_bytes()
    return msgspec.json.decode(text, type=Calibration)
