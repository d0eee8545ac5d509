"""The facts in a player's rating stream for one variant. Stored for ever: see docs/formats.md."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rating:
    """All but `games` are in millionths."""

    rating: int = 1_500_000_000
    deviation: int = 350_000_000
    volatility: int = 60_000
    games: int = 0


@dataclass(frozen=True)
class GameRated:
    game: str
    opponent: str
    won: bool
    before: Rating
    after: Rating
    # By 1, every game was a whole period, and house bots were rated like anyone.
    rules: int = 1
    # Milliseconds since the player's last rated game.
    idle: int = 0


@dataclass(frozen=True)
class RatingAnnulled:
    game: str
    opponent: str
    before: Rating
    after: Rating


RatingFact = GameRated | RatingAnnulled

FACTS: dict[str, type[RatingFact]] = {"game-rated": GameRated, "rating-annulled": RatingAnnulled}
