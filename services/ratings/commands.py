"""Rating a finished game, exactly once."""

from itertools import permutations

from wyps._events import search, store
from wyps._events.connection import Connection
from wyps._services.core.backend import Transaction
from wyps._services.core.streams import Replayed
from wyps._services.games import queries as games
from wyps._services.ratings import decide
from wyps._services.ratings.events import GameRated, Rating
from wyps._services.ratings.state import RATINGS, PlayerRating, rating_id


def rate_game(transaction: Transaction, stream: str) -> None:
    """Make the ratings agree with the game's result: a correction annuls, then rates afresh."""
    game, connection = games.current(transaction.begin(), stream), transaction.begin()
    if not (decide.counts(game) and game.black and game.white):
        return
    ids = {player: rating_id(player, game.terms.variant) for player in (game.black, game.white)}
    store.lock(connection, *map(RATINGS.stream, ids.values()))
    winner = decide.rated_winner(game)
    counted = {player: _counted(connection, id, game.id) for player, id in ids.items()}
    if winner == next((player for player, rated in counted.items() if rated and rated.won), None):
        return
    heads = {player: RATINGS.find(connection, id) for player, id in ids.items()}
    for player, rated in counted.items():
        if rated:
            annulled = decide.annul(rated, _value(heads[player]))
            heads[player] = RATINGS.append(transaction, ids[player], heads[player], [annulled])
    for player, opponent in permutations(ids) if winner else ():
        own, theirs = _value(heads[player]), _value(heads[opponent])
        fact = decide.rate(game.id, own, opponent, theirs, won=player == winner)
        RATINGS.append(transaction, ids[player], heads[player], [fact])


def _value(replayed: Replayed[PlayerRating] | None) -> Rating:
    return replayed.state.current if replayed else Rating()


def _counted(connection: Connection, id: str, game: str) -> GameRated | None:
    """How the game counts in this rating now, if it does."""
    changes = search.by_field(connection, RATINGS.name, "game", [game])[game]
    own = [event for event in changes if event.stream == RATINGS.stream(id)]
    last = RATINGS.fact(own[-1]) if own else None
    return last if isinstance(last, GameRated) else None
