"""Reading series, for routes and pages alike. The table is one row, whatever it is made from."""

from collections.abc import Mapping
from operator import itemgetter
from typing import Any, cast

from wyps._events.connection import Connection
from wyps._services.competitions import acts, summaries
from wyps._services.competitions.entry.listing import UNNAMED
from wyps._services.competitions.series import log
from wyps._services.competitions.series.projection import PROJECTION
from wyps._services.competitions.series.state import SERIES, Series
from wyps._services.competitions.series.views import (
    LegView,
    SeriesSummary,
    SeriesTrophy,
    SeriesView,
)
from wyps._services.competitions.tournaments.projection import PROJECTION as TOURNAMENT_ROWS
from wyps._services.core import texts
from wyps._services.core.paging import Page, newest_first
from wyps._services.core.streams import Replayed
from wyps._services.players import queries as players
from wyps._services.players import sanctions

_CONDITIONS = {"tournament": "linked_from @> ARRAY[%(tournament)s]"}
_WON = {"player": "winners @> ARRAY[%(player)s]"}


def search(
    connection: Connection,
    *,
    limit: int,
    after: str | None = None,
    status: str | None = None,
    director: str | None = None,
    club: str | None = None,
    tournament: str | None = None,
    viewer: str | None = None,
) -> Page[SeriesSummary]:
    """Newest first. With `tournament`, only those that its directors have endorsed."""
    page = summaries.search(
        connection,
        PROJECTION,
        _CONDITIONS,
        limit=limit,
        after=after,
        status=status,
        director=director,
        club=club,
        tournament=tournament,
        viewer=viewer,
    )
    return cast(Page[SeriesSummary], page)


def of_tournament(connection: Connection, id: str) -> list[SeriesSummary]:
    """Those that its page links to."""
    return search(connection, tournament=id, limit=10).items


def of_club(connection: Connection, id: str, for_member: bool) -> list[SeriesSummary]:
    """The newest, but for those that were cancelled."""
    page = summaries.search(connection, PROJECTION, {}, club=id, unlisted_too=for_member, limit=30)
    return [each for each in cast(list[SeriesSummary], page.items) if each["status"] != "cancelled"]


def read(connection: Connection, id: str) -> SeriesView:
    return _filled_in(connection, cast(SeriesView, PROJECTION.read(connection, id)))


def view_of(connection: Connection, series: Replayed[Series]) -> SeriesView:
    """Exactly this version, such as the one that a change has just made."""
    return _filled_in(connection, cast(SeriesView, PROJECTION.document(series)))


def directors_log(connection: Connection, id: str, wanted: acts.LogFilter) -> Page[acts.LogLine]:
    page = acts.public_log(connection, SERIES, id, log.entry, wanted)
    lines = [line for line in page.items if "tournament" in line]
    is_unlisted = PROJECTION.read(connection, id)["unlisted"]
    about = _summaries_of(connection, [line["tournament"] for line in lines], is_unlisted)
    for line in lines:
        line["tournament_name"] = about[line["tournament"]]["name"]
    return page


def trophies(
    connection: Connection, name: str, *, limit: int, after: str | None = None
) -> Page[SeriesTrophy]:
    """A player's first three places, in the listed series that their tournaments have endorsed."""
    player = players.id_of(connection, name)
    if sanctions.is_in_force(connection, player, "cheating"):
        return Page([], None)
    query = {"player": player, "limit": limit} | ({} if after is None else {"after": after})
    page = newest_first(connection, PROJECTION, _WON, query, column="trophy")
    titles = texts.read(connection, (each["name"] for each in page.items))
    importers = players.names_of(connection, (each["imported_by"] for each in page.items))
    won = [
        SeriesTrophy(
            series=each["series"],
            name=titles.get(each["name"], ""),
            rank=each["ranks"][player],
            players=each["players"],
            created_at=each["created_at"],
            imported_by=importers.get(each["imported_by"]),
        )
        for each in page.items
        if player in each["ranks"]
    ]
    return Page(won, page.next)


def _filled_in(connection: Connection, projected: SeriesView) -> SeriesView:
    (series,) = cast(list[SeriesView], summaries.with_names(connection, cast(Any, [projected])))
    table = series["standings"]
    names = players.names_of(connection, [*(row["player"] for row in table), *series["left_out"]])
    ids = [each["id"] for each in (*series["tournaments"], *series["following"])]
    about = _summaries_of(connection, ids, series["unlisted"])
    legs = [_leg(leg, about[leg["id"]]) for leg in series["tournaments"]]
    return {
        **series,
        "tournaments": sorted(legs, key=lambda leg: leg["date"]),
        "following": [{**each, "name": about[each["id"]]["name"]} for each in series["following"]],
        "left_out": [names[player] for player in series["left_out"]],
        "standings": [{**row, "player": names[row["player"]]} for row in table],
        "podium": [names[player] for player in series["podium"]],
    }


def _summaries_of(connection: Connection, ids: list[str], name_unlisted: bool) -> dict[str, Any]:
    """Of tournaments, without their rounds. A row that is a little behind will do."""
    rows = connection.execute(
        f"SELECT {TOURNAMENT_ROWS.served_sql('summary')} FROM tournaments WHERE stream = ANY(%s)",
        ([*map(TOURNAMENT_ROWS.kind.stream, ids)],),
    )
    found = TOURNAMENT_ROWS.in_shape(connection, [row[0] for row in rows], itemgetter("summary"))
    found += [
        TOURNAMENT_ROWS.read(connection, id) for id in {*ids} - {each["id"] for each in found}
    ]
    return {
        each["id"]: each if name_unlisted or not each["unlisted"] else each | {"name": UNNAMED}
        for each in summaries.with_names(connection, found)
    }


def _leg(leg: LegView, tournament: Mapping[str, Any]) -> LegView:
    return {
        **leg,
        "name": tournament["name"],
        "date": tournament["starts_at"] or tournament["created_at"],
        "director": tournament["director"],
        "co_directors": tournament["co_directors"],
        "officers": tournament["officers"],
        "imported": tournament["imported_at"] is not None,
    }
