"""A match's score, with its 95% interval and the difference in Elo that it implies."""

from dataclasses import dataclass
from math import log10, sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Score:
    wins: int
    games: int

    @property
    def share(self) -> float:
        return self.wins / self.games

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's. Mirrored bags cancel some luck, which makes it a little too wide."""
        middle = (self.wins + _Z**2 / 2) / (self.games + _Z**2)
        spread = _Z * sqrt(self.wins * (1 - self.share) + _Z**2 / 4) / (self.games + _Z**2)
        return (
            middle - spread if self.wins else 0.0,
            middle + spread if self.wins < self.games else 1.0,
        )

    def to_json(self) -> dict[str, object]:
        return {
            "games": self.games,
            "wins": [self.wins, self.games - self.wins],
            "score": round(self.share, 4),
            "interval": [round(bound, 4) for bound in self.interval],
            "elo": elo(self.share),
            "elo_interval": [elo(bound) for bound in self.interval],
        }

    def sentence(self, first: str, second: str) -> str:
        (low, high), middle = self.interval, elo(self.share)
        if middle is not None:
            difference = f"{middle:+} ({elo(low):+} to {elo(high):+})"
        else:
            difference = f"at least {elo(low):+}" if self.wins else f"at most {elo(high):+}"
        return (
            f"{first} {self.wins} - {self.games - self.wins} {second}: {self.share:.1%} "
            f"(95% interval {low:.1%} to {high:.1%}), Elo {difference}"
        )


def elo(share: float) -> int | None:
    """None for a clean sweep, which has no bound."""
    return round(400 * log10(share / (1 - share))) if 0 < share < 1 else None
