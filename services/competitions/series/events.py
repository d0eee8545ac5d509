"""The facts in a series' stream. Stored for ever: see docs/formats.md before changing one."""

from dataclasses import dataclass
from typing import Literal

from wyps._services.competitions.acts import Act
from wyps._services.competitions.hosting.officers import OfficersSet
from wyps._services.competitions.tournaments.state import Status

# What each of those who share a place gets: an equal part of the places that they cover, or all
# the points of the best of them.
Sharing = Literal["split", "full"]


@dataclass(frozen=True)
class SeriesTerms:
    name: str  # The salted hash of the text, as is the description.
    points: tuple[int, ...] = (25, 18, 15, 12, 10, 8, 6, 4, 2, 1)
    further_points: int = 0  # For every place after those.
    best: int | None = None
    shared_places: Sharing = "split"
    count_house_bots: bool = False
    until: int | None = None
    description: str | None = None
    club: str | None = None
    unlisted: bool = False


@dataclass(frozen=True)
class Outcome:
    """All that a series needs to know of a tournament."""

    status: Status
    # Those who played and were not removed, best first. Those in one group share a place.
    places: tuple[tuple[str, ...], ...] = ()
    imported_by: str | None = None


@dataclass(frozen=True)
class Source:
    tournament: str
    version: int


@dataclass(frozen=True)
class SeriesCreated:
    terms: SeriesTerms
    act: Act


@dataclass(frozen=True)
class SeriesTermsChanged:
    terms: SeriesTerms
    act: Act


@dataclass(frozen=True)
class SeriesDirectorsNamed:
    co_directors: tuple[str, ...]
    act: Act


@dataclass(frozen=True)
class TournamentAdded:
    """Also a new weight for one that is in."""

    tournament: str
    weight: int
    act: Act


@dataclass(frozen=True)
class TournamentTakenOut:
    tournament: str
    act: Act


@dataclass(frozen=True)
class FollowingSet:
    """Whether the editions after this one join the series by themselves."""

    tournament: str
    following: bool
    act: Act


@dataclass(frozen=True)
class EditionAdded:
    tournament: str
    previous: str


@dataclass(frozen=True)
class EndorsementSet:
    """Its author directs the tournament, and need have no part in the series."""

    tournament: str
    endorsed: bool
    act: Act


@dataclass(frozen=True)
class TournamentCounted:
    tournament: str
    outcome: Outcome
    # What it was read from: the tournament, and the other parts of a championship.
    sources: tuple[Source, ...]


@dataclass(frozen=True)
class PlayerLeftOut:
    player: str
    left_out: bool
    act: Act


@dataclass(frozen=True)
class SeriesEnded:
    status: Literal["finished", "cancelled"]
    act: Act | None = None


@dataclass(frozen=True)
class SeriesReopened:
    act: Act


SeriesFact = (
    SeriesCreated
    | SeriesTermsChanged
    | SeriesDirectorsNamed
    | OfficersSet
    | TournamentAdded
    | TournamentTakenOut
    | FollowingSet
    | EditionAdded
    | EndorsementSet
    | TournamentCounted
    | PlayerLeftOut
    | SeriesEnded
    | SeriesReopened
)

FACTS: dict[str, type[SeriesFact]] = {
    "series-created": SeriesCreated,
    "terms-changed": SeriesTermsChanged,
    "directors-named": SeriesDirectorsNamed,
    "officers-set": OfficersSet,
    "tournament-added": TournamentAdded,
    "tournament-taken-out": TournamentTakenOut,
    "following-set": FollowingSet,
    "edition-added": EditionAdded,
    "endorsement-set": EndorsementSet,
    "tournament-counted": TournamentCounted,
    "player-left-out": PlayerLeftOut,
    "series-ended": SeriesEnded,
    "series-reopened": SeriesReopened,
}
