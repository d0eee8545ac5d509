"""The running games that each player's vacation stops.

The rows are written with the game's events, since a projection may lag behind a vacation.
"""

from wyps._events import store
from wyps._events.connection import Connection
from wyps._services.core.projection import SideTable
from wyps._services.games.state import GAMES, Game


def games_of(connection: Connection, player: str) -> list[str]:
    rows = connection.execute("SELECT game FROM slow_seats WHERE player = %s ORDER BY 1", (player,))
    return [id for (id,) in rows.fetchall()]


def update(connection: Connection, game: Game) -> None:
    _lock(connection, game.id)
    _write(connection, game.id, _seated_in(game))


def _seated_in(game: Game) -> frozenset[str]:
    is_stoppable = game.allows_vacation and game.status == "playing"
    return frozenset(filter(None, (game.black, game.white) if is_stoppable else ()))


def _stored(connection: Connection, after: str, until: str) -> dict[str, frozenset[str]]:
    rows = connection.execute(
        """
        SELECT stream, array_agg(player)
        FROM slow_seats, LATERAL (SELECT ('game/' || game) COLLATE "C") AS named (stream)
        WHERE stream > %s AND stream <= %s GROUP BY stream
        """,
        (after, until),
    )
    return {stream: frozenset(players) for stream, players in rows.fetchall()}


def _mend(connection: Connection, stream: str) -> None:
    id = GAMES.id_of(stream)
    # Read under the lock: the game may have begun or ended since the rebuild saw it.
    _lock(connection, id)
    found = GAMES.find(connection, id, afresh=True)
    _write(connection, id, _seated_in(found.state) if found else frozenset())


def _lock(connection: Connection, game: str) -> None:
    store.lock(connection, f"slow seats of {game}")


def _write(connection: Connection, game: str, players: frozenset[str]) -> None:
    connection.execute(
        """DELETE FROM slow_seats WHERE ('game/' || game) COLLATE "C" = %s""", (GAMES.stream(game),)
    )
    if players:
        connection.execute(
            "INSERT INTO slow_seats SELECT unnest(%s::text[]), %s", (sorted(players), game)
        )


TABLE = SideTable("slow_seats", _seated_in, _stored, _mend)
