"""Ratings as they are shown."""

from dataclasses import asdict
from typing import TypedDict, cast

from wyps._services.core.projection import Document, Projection
from wyps._services.ratings import decide
from wyps._services.ratings.decide import MILLION
from wyps._services.ratings.events import Rating
from wyps._services.ratings.state import RATINGS, PlayerRating

PROVISIONAL_DEVIATION = 110

_DAY = 24 * 3_600_000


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


def as_of(document: Document, now: int) -> RatingView:
    """The deviation that is shown grows a day at a time."""
    if "ageing" not in document:
        return cast(RatingView, document)
    ageing = document["ageing"]
    idle = max(0, now - ageing["since"]) // _DAY * _DAY
    return describe(decide.aged(Rating(**ageing["from"]), idle))


def provisional_sql(now: str) -> str:
    then = "(document#>>'{ageing,provisional_at}')::bigint"
    return f"(provisional OR coalesce({then} <= {now}, false))"


def _document(rating: PlayerRating) -> Document:
    """A rating that the first rules made is shown as they left it, until its next game."""
    document: Document = dict(describe(rating.current))
    if rating.rules > 1:
        days = decide.idle_until(rating.current, PROVISIONAL_DEVIATION) // _DAY + 1
        document["ageing"] = {
            "from": asdict(rating.current),
            "since": rating.played_at,
            # A century at most, so that it fits a bigint however small the volatility.
            "provisional_at": rating.played_at + max(0, min(days, 36_500)) * _DAY,
        }
    return document


PROJECTION = Projection(
    RATINGS,
    "ratings",
    _document,
    lambda rating: {
        "player": rating.player,
        "variant": rating.variant,
        "rating": rating.current.rating,
        "games": rating.current.games,
        "provisional": describe(rating.current)["provisional"],
    },
)
