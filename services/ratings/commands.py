"""Rating a finished game, exactly once, and telling other features what a rating is."""

from events import store
from events.connection import Connection
from services.core.backend import Transaction
from services.core.streams import Replayed
from services.games import commands as games
from services.ratings import decide
from services.ratings.events import Rating
from services.ratings.projection import of_players
from services.ratings.state import RATINGS, PlayerRating, rating_id

__all__ = ["of_players", "points_of", "rate_game"]


def points_of(connection: Connection, player: str, variant: str) -> int:
    """From the log, not the projection, because events will be decided on it."""
    rating = _value(RATINGS.find(connection, rating_id(player, variant)))
    return round(rating.rating / decide.MILLION)


def rate_game(transaction: Transaction, stream: str) -> None:
    game, connection = games.current(transaction, stream), transaction.connection
    if not (game.terms.rated and game.winner and game.ply >= 2 and game.black and game.white):
        return
    ids = {player: rating_id(player, game.terms.variant) for player in (game.black, game.white)}
    store.lock(connection, *map(RATINGS.stream, ids.values()))
    if _is_rated(connection, game.id):
        return
    before = {player: RATINGS.find(connection, id) for player, id in ids.items()}
    for player, opponent in ((game.black, game.white), (game.white, game.black)):
        own, theirs = _value(before[player]), _value(before[opponent])
        fact = decide.rate(game.id, own, opponent, theirs, won=game.player(game.winner) == player)
        RATINGS.append(transaction, ids[player], before[player], [fact])


def _value(replayed: Replayed[PlayerRating] | None) -> Rating:
    return replayed.state.current if replayed else Rating()


def _is_rated(connection: Connection, game: str) -> bool:
    found = connection.execute(
        "SELECT FROM events"
        " WHERE stream LIKE 'rating/%%' AND canonical::json #>> '{body,game}' = %s",
        (game,),
    )
    return found.rowcount > 0
