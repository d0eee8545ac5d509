"""A sequential probability ratio test on pairs of games.

The two games of a pair share a bag, so they are not independent, and the pair is the trial: the
first player wins none, one or both. Each hypothesis fixes only the mean of that, and is given the
likeliest distribution with that mean.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import log, sqrt
from typing import Literal

Verdict = Literal["H0", "H1"]

# A short run of split pairs would pass for proof that pairs are always split, and stop too often.
_ENOUGH_PAIRS, _ENOUGH_DECISIVE_PAIRS = 30, 5


@dataclass
class Sprt:
    elo0: float
    elo1: float
    # The chances of H1 when the difference is `elo0`, and of H0 when it is `elo1`.
    alpha: float = 0.05
    beta: float = 0.05
    # How many pairs gave the first player 0, 1 and 2 wins.
    pairs: list[int] = field(default_factory=lambda: [0, 0, 0])
    llr: float = 0.0

    @property
    def bounds(self) -> tuple[float, float]:
        return log(self.beta / (1 - self.alpha)), log((1 - self.beta) / self.alpha)

    @property
    def verdict(self) -> Verdict | None:
        (low, high), (lost, split, won) = self.bounds, self.pairs
        if lost + split + won < _ENOUGH_PAIRS and lost + won < _ENOUGH_DECISIVE_PAIRS:
            return None
        return "H0" if self.llr <= low else "H1" if self.llr >= high else None

    def add(self, wins: int) -> None:
        self.pairs[wins] += 1
        self.llr = log_likelihood(self.pairs, self.elo1) - log_likelihood(self.pairs, self.elo0)

    def to_json(self) -> dict[str, object]:
        rounded = {"llr": round(self.llr, 3), "bounds": [round(b, 3) for b in self.bounds]}
        return {"verdict": self.verdict, **vars(self), **rounded}

    def sentence(self) -> str:
        low, high = self.bounds
        found = {
            "H0": f"H0, Elo {self.elo0:+g} rather than {self.elo1:+g}",
            "H1": f"H1, Elo {self.elo1:+g} rather than {self.elo0:+g}",
            None: "no verdict",
        }[self.verdict]
        return (
            f"SPRT: {found}, after {sum(self.pairs)} pairs "
            f"(log-likelihood ratio {self.llr:.2f}, bounds {low:.2f} and {high:.2f})"
        )


def log_likelihood(pairs: Sequence[int], elo: float) -> float:
    """The greatest over all distributions in which the first player is this much stronger."""
    lead = 2 / (1 + 10 ** (-abs(elo) / 400)) - 1
    lost, split, won = pairs if elo >= 0 else reversed(pairs)
    # The chances are x, 1 - lead - 2x and x + lead. The best x is the root of a quadratic.
    a = 2 * (lost + split + won)
    b = lost * (3 * lead - 1) + 2 * split * lead - won * (1 - lead)
    x = (sqrt(b * b + 4 * a * lost * lead * (1 - lead)) - b) / (2 * a)
    chances = zip((lost, split, won), (x, 1 - lead - 2 * x, x + lead), strict=True)
    return sum(count * log(chance) for count, chance in chances if count)
