"""The house bots' ratings, which anchor the scale.

The audit judges rated games by these. Once a release has used them, other figures need a new
version of the rating rules, with these kept for the old one.
"""

from math import log10

from wyps._services.players.names import HOUSE_PREFIX

# Each level, the level below it, and the share of their games that it won: docs/benchmarks.md.
MEASURED = (
    ("casual", "novice", 0.805),
    ("club", "casual", 0.86),
    ("expert", "club", 0.87),
    ("master", "expert", 0.77),
    ("champion", "master", 0.70),
)
_CLUB = 1500


def _points() -> dict[str, int]:
    above = {"novice": 0.0}
    for level, below, share in MEASURED:
        above[level] = above[below] + 400 * log10(share / (1 - share))
    return {
        HOUSE_PREFIX + level: round(_CLUB + elo - above["club"]) for level, elo in above.items()
    }


POINTS = _points()
