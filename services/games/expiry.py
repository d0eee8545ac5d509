"""Closing the challenges that nobody has answered."""

from wyps._services.core.backend import Transaction
from wyps._services.games.changes import change
from wyps._services.games.events import GameFact, InvitationClosed
from wyps._services.games.state import GAMES, Game

_DAY = 24 * 3_600_000
# Whoever offered a game on a fast clock yesterday is no longer at the board.
_FAST_LIFETIME = _DAY
_SLOW_LIFETIME = 30 * _DAY


def expire(game: Game, now: int, outage: int) -> list[GameFact]:
    """Nobody could answer in an outage, such as the time since a backup that was restored."""
    is_fast = game.clock is not None and not game.clock.is_slow
    is_stale = now - game.created_at - outage >= (_FAST_LIFETIME if is_fast else _SLOW_LIFETIME)
    if game.status == "invited" and game.terms.creator and is_stale:
        return [InvitationClosed(game.terms.creator, "expired")]
    return []


def close_stale(transaction: Transaction, most: int) -> int:
    connection, closed = transaction.begin(), 0

    def decision(game: Game) -> list[GameFact]:
        now = transaction.now
        return expire(game, now, transaction.outage_between(game.created_at, now))

    rows = connection.execute(
        "SELECT stream FROM games WHERE status = 'invited' AND created <= %s ORDER BY created",
        (transaction.now - _FAST_LIFETIME,),
    )
    for id in (GAMES.id_of(stream) for (stream,) in rows.fetchall()):
        if closed < most and decision(GAMES.load(connection, id).state):
            change(transaction, id, lambda game, _: decision(game))
            closed += 1
    return closed


def has_game_sql(player: str) -> str:
    """Lent to other packages' queries: whether the player that this SQL gives has any game."""
    seats = (f"EXISTS (SELECT FROM games WHERE {seat} = {player})" for seat in ("black", "white"))
    return f"({' OR '.join(seats)})"
