"""The tournaments that a club has finished lately, each with the top of its table."""

from dataclasses import dataclass
from typing import NamedTuple

from wyps._events import search
from wyps._events.connection import Connection
from wyps._services.competitions.tournaments.projection import PROJECTION
from wyps._services.competitions.tournaments.state import TOURNAMENTS
from wyps._services.core import texts
from wyps._services.players import queries as players

MOST_RESULTS, MOST_PLACES = 20, 10
_MOST_SEARCHED = 200

_ENDINGS = ("tournament-ended", "results-imported")
# The types of event that can change a finished table.
_CHANGES = (*_ENDINGS, "result-recorded", "game-annulled", "terms-changed", "player-left")


class Place(NamedTuple):
    rank: int
    name: str
    points: float


@dataclass(frozen=True)
class Finished:
    id: str
    name: str
    ended_at: int
    changed_at: int
    places: list[Place]
    # How many more the table has.
    others: int


def of_club(connection: Connection, club: str) -> list[Finished]:
    """As anyone may know them, the last to end first. A league's divisions are among them."""
    rows = connection.execute(
        "SELECT stream, version FROM tournaments WHERE club = %s AND status = 'finished'"
        f" AND NOT unlisted ORDER BY created DESC LIMIT {_MOST_SEARCHED}",
        (club,),
    )
    ends = search.times_of(connection, dict(rows.fetchall()), _ENDINGS, latest=1)
    last = sorted(((ended[0][1], stream) for stream, ended in ends.items()), reverse=True)
    return [_finished(connection, stream, time) for time, stream in last[:MOST_RESULTS]]


def _finished(connection: Connection, stream: str, ended_at: int) -> Finished:
    tournament = PROJECTION.read(connection, TOURNAMENTS.id_of(stream))
    changes = search.times_of(connection, {stream: tournament["version"]}, _CHANGES, latest=1)
    table = tournament["standings"]
    names = players.names_of(connection, (row["player"] for row in table[:MOST_PLACES]))
    places = [Place(r["rank"], names[r["player"]], r["points"]) for r in table[:MOST_PLACES]]
    return Finished(
        id=tournament["id"],
        name=texts.read(connection, [tournament["name"]]).get(tournament["name"]) or "Unnamed",
        ended_at=ended_at,
        changed_at=changes[stream][0][1],
        places=places,
        others=len(table) - len(places),
    )
