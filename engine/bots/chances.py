"""Turning the search's values into chances of winning."""

from math import atanh, exp

# The budget for a review or an analysis, at which the slopes were fitted.
POSITIONS = 100

# By when a connection wins. `make benchmark ARGS=calibration` fits them to self-play.
SLOPES = {"at once": 2.0, "on the full board": 3.9, "after a reply": 3.0}

# No guess comes near this, so a value beyond it means that every line tried ends the game.
FORCED = 0.96


def chance(value: float, slope: float) -> float:
    """The mover's, for a value from -1 to 1."""
    if abs(value) >= 1:
        return float(value > 0)
    return 1 / (1 + exp(-slope * atanh(value)))
