"""What a game does to a rating. One game is one Glicko period."""

from services.ratings.events import GameRated, Rating
from services.ratings.glicko import Strength, after_period

MILLION = 1_000_000


def rate(game: str, own: Rating, opponent: str, theirs: Rating, *, won: bool) -> GameRated:
    new = after_period(_strength(own), [(_strength(theirs), float(won))])
    after = Rating(
        rating=round(new.rating * MILLION),
        deviation=min(round(new.deviation * MILLION), Rating().deviation),
        volatility=round(new.volatility * MILLION),
        games=own.games + 1,
    )
    return GameRated(game, opponent, won, own, after)


def _strength(rating: Rating) -> Strength:
    return Strength(
        rating.rating / MILLION, rating.deviation / MILLION, rating.volatility / MILLION
    )
