"""Turning the search's values into chances of winning."""

from math import atanh, exp

# The budget for a review or an analysis, at which the slopes were fitted.
POSITIONS = 100

# By variant. `make benchmark ARGS=calibration` fits them to self-play.
SLOPES = {"standard": 1.25, "full-board": 2.5, "arithmetic": 1.75, "prime": 1.45, "modern": 2.9}
# For stored values that name no slope, which came from the networks in `frozen/`.
_FROZEN_SLOPES = {"full-board": 3.9, "modern": 3.0}

# No guess comes near this, so a value beyond it means that every line tried ends the game.
FORCED = 0.96


def frozen_slope(variant: str) -> float:
    return _FROZEN_SLOPES.get(variant, 2.0)


def chance(value: float, slope: float) -> float:
    """The mover's, for a value from -1 to 1."""
    if abs(value) >= 1:
        return float(value > 0)
    return 1 / (1 + exp(-slope * atanh(value)))
