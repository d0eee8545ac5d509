"""A player's rating in one variant: whatever the stream's last event made it."""

from dataclasses import dataclass, replace

from wyps._services.core.streams import StreamKind
from wyps._services.ratings.events import FACTS, Rating, RatingFact


@dataclass(frozen=True)
class PlayerRating:
    player: str
    variant: str
    current: Rating


def rating_id(player: str, variant: str) -> str:
    return f"{player}/{variant}"


def begin(id: str, fact: RatingFact, time: int) -> PlayerRating:
    player, variant = id.split("/")
    return PlayerRating(player, variant, fact.after)


def evolve(rating: PlayerRating, fact: RatingFact, time: int) -> PlayerRating:
    return replace(rating, current=fact.after)


RATINGS: StreamKind[PlayerRating, RatingFact] = StreamKind("rating", FACTS, begin, evolve)
