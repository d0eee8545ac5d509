"""A player's rating in one variant: whatever the stream's last event made it."""

from dataclasses import dataclass, replace

from wyps._services.core.streams import StreamKind
from wyps._services.ratings.events import FACTS, GameRated, Rating, RatingFact


@dataclass(frozen=True)
class PlayerRating:
    player: str
    variant: str
    current: Rating
    # When its last game was rated, and by which rules.
    played_at: int = 0
    rules: int = 1

    def idle_at(self, time: int) -> int:
        return max(0, time - self.played_at)


def rating_id(player: str, variant: str) -> str:
    return f"{player}/{variant}"


def begin(id: str, fact: RatingFact, time: int) -> PlayerRating:
    player, variant = id.split("/")
    return evolve(PlayerRating(player, variant, Rating()), fact, time)


def evolve(rating: PlayerRating, fact: RatingFact, time: int) -> PlayerRating:
    if isinstance(fact, GameRated):
        return replace(rating, current=fact.after, played_at=time, rules=fact.rules)
    return replace(rating, current=fact.after)


RATINGS: StreamKind[PlayerRating, RatingFact] = StreamKind("rating", FACTS, begin, evolve)
