"""Ratings as they are shown."""

from collections.abc import Sequence

from engine.variants import VARIANTS
from events.connection import Connection
from services.core.projection import Document, Projection
from services.ratings.decide import MILLION
from services.ratings.events import Rating
from services.ratings.state import RATINGS

PROVISIONAL_DEVIATION = 110


def describe(rating: Rating) -> Document:
    return {
        "rating": round(rating.rating / MILLION, 2),
        "deviation": round(rating.deviation / MILLION, 2),
        "games": rating.games,
        "provisional": rating.deviation > PROVISIONAL_DEVIATION * MILLION,
    }


PROJECTION = Projection(
    RATINGS,
    "ratings",
    lambda rating: describe(rating.current),
    lambda rating: {"player": rating.player, "variant": rating.variant},
)


def of_players(connection: Connection, players: Sequence[str]) -> dict[str, dict[str, Document]]:
    """Each player's rating in every variant: the starting one where they have no game."""
    ratings = {player: dict.fromkeys(VARIANTS, describe(Rating())) for player in players}
    rows = connection.execute(
        "SELECT player, variant, document FROM ratings WHERE player = ANY(%s)", (list(players),)
    )
    for player, variant, document in rows:
        ratings[player][variant] = document
    return ratings
