"""Who is on vacation, as their opponents see it."""

from collections.abc import Sequence

from wyps._events.connection import Connection
from wyps._services.core.projection import Projection
from wyps._services.games.vacations.state import VACATIONS

PROJECTION = Projection(
    VACATIONS, "vacations", lambda state: {"away_since": state.away_since}, lambda _: {}
)


def away_among(connection: Connection, players: Sequence[str]) -> set[str]:
    rows = connection.execute(
        "SELECT stream FROM vacations WHERE stream = ANY(%s) AND document ->> 'away_since' <> ''",
        (list(map(VACATIONS.stream, players)),),
    )
    return {VACATIONS.id_of(stream) for (stream,) in rows}
