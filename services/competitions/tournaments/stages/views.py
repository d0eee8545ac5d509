"""The shapes in which sections, playoffs and championships are read. Times are milliseconds."""

from typing import Literal, TypedDict

Role = Literal["entry-list", "section", "playoff", "first-stage"]


class QualifierTerm(TypedDict):
    tournament: str
    top: int
    section: int | None


class SectionTerm(TypedDict):
    name: str
    min_rating: int | None


class StageSummary(TypedDict):
    """What a tournament's summary says of its place among others."""

    qualifiers: list[QualifierTerm]
    start_by_hand: bool
    third_place: bool
    sections: list[SectionTerm]
    championship: str | None
    championship_name: str | None
    entry_list: str | None
    playoffs: list[str]


class StageView(TypedDict):
    tournament: str
    name: str
    role: Role
    format: str
    status: str
    players: int
    playoffs: list[str]
    is_extra: bool


class PlaceView(TypedDict):
    rank: int
    player: str
    tournament: str
    games: int
    removed: bool
    has_trophy: bool


class TitleView(TypedDict):
    tournament: str
    name: str
    status: str
    podium: list[str]
    ranking: list[PlaceView]


class ChampionshipView(TypedDict):
    id: str
    name: str
    status: str
    unlisted: bool
    players: int
    stages: list[StageView]
    titles: list[TitleView]


class SourceView(TypedDict):
    tournament: str
    name: str
    status: str
    top: int


class QualifiedView(TypedDict):
    seed: int
    player: str
    tournament: str
    rank: int


class PassedOverView(TypedDict):
    player: str
    cause: str


class FieldView(TypedDict):
    settled: bool
    ready: bool
    starts_at: int | None
    corrected_since: bool
    sources: list[SourceView]
    field: list[QualifiedView]
    passed_over: list[PassedOverView]
    declined: list[PassedOverView]


class SectionPlayerView(TypedDict):
    name: str
    rating: int
    moved: bool


class SectionView(SectionTerm):
    number: int
    tournament: str | None
    # Where its players go, if it has too few.
    merged_into: int | None
    players: list[SectionPlayerView]


class SplitView(TypedDict):
    settled: bool
    sections: list[SectionView]
