"""The terms and facts that tie tournaments together. Stored for ever: see docs/formats.md.

Each tie is in the streams at both of its ends, so that one stream alone says whether its
tournament gives trophies, and which championship it belongs to. Sections are numbered from 1.
"""

from dataclasses import dataclass

from wyps._services.competitions.acts import Act


@dataclass(frozen=True)
class Qualifier:
    tournament: str
    top: int
    # Of an entry list. With None, each of its sections sends its `top`.
    section: int | None = None

    def __str__(self) -> str:
        section = f"section {self.section} of " if self.section else ""
        return f"the top {self.top} of {section}{self.tournament}"


@dataclass(frozen=True)
class Section:
    name: str  # The salted hash of the text.
    min_rating: int | None = None

    def __str__(self) -> str:
        return "a section" + ("" if self.min_rating is None else f" from {self.min_rating}")


@dataclass(frozen=True)
class SourceTable:
    tournament: str
    version: int
    players: tuple[str, ...]  # Best first. Empty if it was cancelled.


@dataclass(frozen=True)
class Qualified:
    player: str
    rating: int
    tournament: str
    rank: int


@dataclass(frozen=True)
class FormedSection:
    number: int
    tournament: str
    players: tuple[str, ...]


@dataclass(frozen=True)
class Assigned:
    player: str
    rating: int
    skips: tuple[int, ...] = ()


class StageFact:
    """Lets the rest of a tournament's code hand all of these over in one `case`."""


@dataclass(frozen=True)
class ChampionshipSet(StageFact):
    championship: str | None  # The id of its first tournament.
    # An older playoff takes its players from the same tables, and gives the trophies.
    is_extra: bool = False


@dataclass(frozen=True)
class PlayoffLinked(StageFact):
    """In a source: what a playoff takes from it. With nothing, the tie is undone."""

    playoff: str
    takes: tuple[Qualifier, ...]
    act: Act | None = None


@dataclass(frozen=True)
class TableTaken(StageFact):
    """In a source: the playoff made its field from the table as it stood just before."""

    playoff: str
    players: tuple[str, ...]


@dataclass(frozen=True)
class PlaceDeclined(StageFact):
    """In a playoff that waits. With an act, it is a director who passes the player over."""

    player: str
    declined: bool
    act: Act | None = None


@dataclass(frozen=True)
class FieldQualified(StageFact):
    """In a playoff: its field by seed, and all that it was made from."""

    tables: tuple[SourceTable, ...]
    # Who would have had a place, but could not be entered. It does not say why.
    unavailable: tuple[str, ...]
    field: tuple[Qualified, ...]


@dataclass(frozen=True)
class PlayerMoved(StageFact):
    """In an entry list. With no section, the rating decides again."""

    player: str
    section: int | None
    act: Act


@dataclass(frozen=True)
class SectionsFormed(StageFact):
    sections: tuple[FormedSection, ...]


@dataclass(frozen=True)
class LateEntryPlaced(StageFact):
    player: str
    section: int


@dataclass(frozen=True)
class PlayersAssigned(StageFact):
    """In a section: those whom its entry list has sent, and what was arranged for them there."""

    entry_list: str
    players: tuple[Assigned, ...]
    forbidden: tuple[tuple[str, str], ...] = ()
    paused: bool = False


AnyStageFact = (
    ChampionshipSet
    | PlayoffLinked
    | TableTaken
    | PlaceDeclined
    | FieldQualified
    | PlayerMoved
    | SectionsFormed
    | LateEntryPlaced
    | PlayersAssigned
)

STAGE_FACTS: dict[str, type[AnyStageFact]] = {
    "championship-set": ChampionshipSet,
    "playoff-linked": PlayoffLinked,
    "table-taken": TableTaken,
    "place-declined": PlaceDeclined,
    "field-qualified": FieldQualified,
    "player-moved": PlayerMoved,
    "sections-formed": SectionsFormed,
    "late-entry-placed": LateEntryPlaced,
    "players-assigned": PlayersAssigned,
}
