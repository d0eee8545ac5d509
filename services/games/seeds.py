"""The secret seed of each game's bag. It enters the log only when the game ends."""

from collections.abc import Sequence

from wyps._events.connection import Connection, one
from wyps._services.games.state import Game

_MOST_REMEMBERED = 20_000
# By commitment, which stands for one seed for ever.
_remembered: dict[str | None, bytes] = {}


def keep(connection: Connection, game: str, seed: bytes) -> None:
    connection.execute("INSERT INTO seeds (game, seed) VALUES (%s, %s)", (game, seed))


def of(connection: Connection, game: Game) -> bytes:
    if (seed := _remembered.get(game.commitment)) is None:
        found = connection.execute("SELECT seed FROM seeds WHERE game = %s", (game.id,))
        if len(_remembered) >= _MOST_REMEMBERED:
            _remembered.clear()
        seed = _remembered[game.commitment] = one(found)[0]
    return seed


def stored(connection: Connection, games: Sequence[str]) -> dict[str, bytes]:
    rows = connection.execute("SELECT game, seed FROM seeds WHERE game = ANY(%s)", (list(games),))
    return dict(rows.fetchall())
