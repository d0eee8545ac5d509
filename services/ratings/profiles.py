"""Players as others see them: the account, its ratings, and whether it is on vacation."""

from collections.abc import Sequence

from wyps._events.connection import Connection
from wyps._services.core.paging import Page, PageFilter
from wyps._services.games.vacations import queries as vacations
from wyps._services.players import names
from wyps._services.players import queries as players
from wyps._services.players.queries import Profile
from wyps._services.ratings import queries as ratings
from wyps._services.ratings.projection import RatingView


class PlayerView(Profile):
    house: bool
    on_vacation: bool
    ratings: dict[str, RatingView]


class PlayerFilter(PageFilter, total=False):
    prefix: str
    contains: str
    house: bool


def read(connection: Connection, name: str) -> PlayerView:
    return _completed(connection, [players.profile(connection, name)])[0]


def search(connection: Connection, filter: PlayerFilter) -> Page[PlayerView]:
    page = players.search(connection, filter)
    return Page(_completed(connection, page.items), page.next)


def _completed(connection: Connection, profiles: Sequence[Profile]) -> list[PlayerView]:
    ids = [profile["id"] for profile in profiles]
    rated, away = ratings.of_players(connection, ids), vacations.away_among(connection, ids)
    return [
        {**profile, "house": names.is_house(id), "on_vacation": id in away, "ratings": rated[id]}
        for id, profile in zip(ids, profiles, strict=True)
    ]
