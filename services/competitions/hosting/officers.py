"""A club's officers, as each of its competitions records them, so that its record stands alone."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class OfficersSet:
    """A fact of tournaments and leagues alike. It copies the club's stream at `club_version`."""

    officers: tuple[str, ...]
    club_version: int

    def others_among(self, co_directors: Sequence[str]) -> tuple[str, ...]:
        """An officer is no co-director as well, or they would go on directing when unnamed."""
        return tuple(player for player in co_directors if player not in self.officers)


def in_charge(creator: str, officers: Sequence[str]) -> tuple[str, ...]:
    """Those who direct without being co-directors. In a club, its creator has no own right."""
    return tuple(officers) or (creator,)
