"""Ratings as they are shown."""

from typing import TypedDict

from wyps._services.core.projection import Projection
from wyps._services.ratings.decide import MILLION
from wyps._services.ratings.events import Rating
from wyps._services.ratings.state import RATINGS

PROVISIONAL_DEVIATION = 110


class RatingView(TypedDict):
    rating: float
    deviation: float
    games: int
    provisional: bool


def describe(rating: Rating) -> RatingView:
    return {
        "rating": round(rating.rating / MILLION, 2),
        "deviation": round(rating.deviation / MILLION, 2),
        "games": rating.games,
        "provisional": rating.deviation > PROVISIONAL_DEVIATION * MILLION,
    }


PROJECTION = Projection(
    RATINGS,
    "ratings",
    lambda rating: dict(describe(rating.current)),
    lambda rating: {
        "player": rating.player,
        "variant": rating.variant,
        "rating": rating.current.rating,
        "games": rating.current.games,
        "provisional": describe(rating.current)["provisional"],
    },
)
