"""The tournaments and series that a club has finished lately, each with the top of its table."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, NamedTuple

from wyps._events import search
from wyps._events.connection import Connection
from wyps._services.competitions.series.projection import PROJECTION as SERIES_ROWS
from wyps._services.competitions.tournaments.projection import PROJECTION as TOURNAMENT_ROWS
from wyps._services.core import texts
from wyps._services.core.projection import Document, Projection
from wyps._services.players import queries as players

MOST_RESULTS, MOST_PLACES = 20, 10
_MOST_SEARCHED = 200

_ENDINGS = ("tournament-ended", "results-imported", "series-ended")
# The types of event that can change a finished table.
_CHANGES = (
    *_ENDINGS,
    *("terms-changed", "result-recorded", "game-annulled", "player-left"),
    *("tournament-added", "tournament-taken-out", "tournament-counted", "player-left-out"),
)


class Place(NamedTuple):
    rank: int
    name: str
    # A team's are its match points.
    points: float


@dataclass(frozen=True)
class Finished:
    stream: str
    name: str
    ended_at: int
    changed_at: int
    places: list[Place]
    # How many more the table has.
    others: int


def of_club(connection: Connection, club: str) -> list[Finished]:
    """As anyone may know them, the last to end first. A league's divisions are among them."""
    ended = [
        (time, stream, rows)
        for rows in (TOURNAMENT_ROWS, SERIES_ROWS)
        for time, stream in _ended(connection, rows, club)
    ]
    last = sorted(ended, key=itemgetter(0, 1), reverse=True)[:MOST_RESULTS]
    return [_finished(connection, rows, stream, time) for time, stream, rows in last]


def _ended(connection: Connection, rows: Projection[Any], club: str) -> Iterator[tuple[int, str]]:
    heads = connection.execute(
        f"SELECT stream, version FROM {rows.table} WHERE club = %s AND status = 'finished'"
        # An entry list has no table: its sections have.
        " AND coalesce(json_array_length(summary -> 'sections'), 0) = 0"
        f" AND NOT unlisted ORDER BY created DESC LIMIT {_MOST_SEARCHED}",
        (club,),
    )
    ends = search.times_of(connection, dict(heads.fetchall()), _ENDINGS, latest=1)
    return ((time, stream) for stream, [(_, time)] in ends.items())


def _finished(
    connection: Connection, rows: Projection[Any], stream: str, ended_at: int
) -> Finished:
    shown = rows.read(connection, rows.kind.id_of(stream))
    changes = search.times_of(connection, {stream: shown["version"]}, _CHANGES, latest=1)
    table = shown.get("team_standings") or shown["standings"]
    places = _places(connection, table[:MOST_PLACES])
    return Finished(
        stream=stream,
        name=texts.read(connection, [shown["name"]]).get(shown["name"]) or "Unnamed",
        ended_at=ended_at,
        changed_at=changes[stream][0][1],
        places=places,
        others=len(table) - len(places),
    )


def _places(connection: Connection, table: list[Document]) -> list[Place]:
    if table and "team" in table[0]:
        names = texts.read(connection, (row["team"] for row in table))
        return [Place(r["rank"], names.get(r["team"], ""), r["match_points"]) for r in table]
    names = players.names_of(connection, (row["player"] for row in table))
    return [Place(row["rank"], names[row["player"]], row["points"]) for row in table]
