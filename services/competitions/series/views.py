"""A series as routes and pages get it. Times are milliseconds."""

from typing import TypedDict

from wyps._services.competitions.summaries import Heading


class SeriesResult(TypedDict):
    tournament: str
    place: int
    points: float
    counts: bool


class SeriesStanding(TypedDict):
    rank: int
    player: str
    points: float
    results: list[SeriesResult]


class SeriesSummary(Heading):
    """A projection holds ids and hashes, which the queries replace."""

    status: str
    reason: str | None
    reason_text: str | None
    created_at: int
    finished_at: int | None
    description: str | None
    club: str | None
    club_name: str | None
    unlisted: bool
    points: list[int]
    further_points: int
    best: int | None
    shared_places: str
    count_house_bots: bool
    until: int | None
    players: int
    tournament_count: int
    finished_count: int
    endorsed: bool


class LegView(TypedDict):
    id: str
    weight: int
    endorsed: bool
    status: str
    players: int
    # These are added from the tournament itself.
    name: str
    date: int
    director: str
    co_directors: list[str]
    officers: list[str]
    imported: bool


class Followed(TypedDict):
    id: str
    name: str


class SeriesView(SeriesSummary):
    version: int
    tournaments: list[LegView]
    following: list[Followed]
    left_out: list[str]
    standings: list[SeriesStanding]
    podium: list[str]


class SeriesTrophy(TypedDict):
    series: str
    name: str
    rank: int
    players: int
    created_at: int
    imported_by: str | None
