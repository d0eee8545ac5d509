"""Reading who is on vacation, and how much of it a player has left."""

from collections.abc import Sequence
from dataclasses import dataclass

from wyps._events.connection import Connection
from wyps._services.core import outages
from wyps._services.games.vacations.projection import PROJECTION
from wyps._services.games.vacations.state import ALLOWANCE, VACATIONS, Vacations


@dataclass(frozen=True)
class VacationView:
    away_since: int | None
    automatic: bool
    allowance: int
    left: int


def read(connection: Connection, player: str, now: int) -> VacationView:
    found = VACATIONS.find(connection, player)
    state = found.state if found else Vacations()
    left = state.left(now, outage_while_away(connection, state, now))
    return VacationView(state.away_since, state.automatic, ALLOWANCE, left)


def outage_while_away(connection: Connection, state: Vacations, now: int) -> int:
    return 0 if state.away_since is None else outages.between(connection, state.away_since, now)


def away_among(connection: Connection, players: Sequence[str]) -> set[str]:
    rows = connection.execute(
        f"SELECT stream, {PROJECTION.served_sql()} FROM vacations WHERE stream = ANY(%s)",
        (list(map(VACATIONS.stream, players)),),
    ).fetchall()
    documents = PROJECTION.in_shape(connection, [row[1] for row in rows])
    return {
        VACATIONS.id_of(stream)
        for (stream, _), document in zip(rows, documents, strict=True)
        if document["away_since"] is not None
    }
