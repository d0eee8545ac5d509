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
    seats = (game.black, game.white)
    ids = {player: rating_id(player, game.terms.variant) for player in seats}
    rated_players = [player for player in seats if not decide.anchor(player)]
    # A house bot's stream is written only to annul a game from before its rating was fixed.
    changing = [p for p in seats if p in rated_players or _counted(connection, ids[p], game.id)]
    if not changing:
        return
    store.lock(connection, *(RATINGS.stream(ids[player]) for player in changing))
    winner = decide.rated_winner(game)
    counted = {player: _counted(connection, ids[player], game.id) for player in changing}
    if winner and all(rated and rated.won == (p == winner) for p, rated in counted.items()):
        return
    heads = {player: RATINGS.find(connection, ids[player]) for player in changing}
    for player, rated in counted.items():
        if rated:
            annulled = decide.annul(rated, _value(heads[player]))
            heads[player] = RATINGS.append(transaction, ids[player], heads[player], [annulled])
    idle = {player: _idle(head, transaction.now) for player, head in heads.items()}
    for player, opponent in permutations(seats) if winner else ():
        if player in rated_players:
            theirs = decide.anchor(opponent) or decide.aged(_value(heads[opponent]), idle[opponent])
            own, won = _value(heads[player]), player == winner
            fact = decide.rate(game.id, own, opponent, theirs, won=won, idle=idle[player])
            RATINGS.append(transaction, ids[player], heads[player], [fact])


def _idle(replayed: Replayed[PlayerRating] | None, now: int) -> int:
    return replayed.state.idle_at(max(now, replayed.head.time)) if replayed else 0


def _value(replayed: Replayed[PlayerRating] | None) -> Rating:
    return replayed.state.current if replayed else Rating()


def _counted(connection: Connection, id: str, game: str) -> GameRated | None:
    """How the game counts in this rating now, if it does."""
    changes = search.by_field(connection, RATINGS.name, "game", [game])[game]
    own = [event for event in changes if event.stream == RATINGS.stream(id)]
    last = RATINGS.fact(own[-1]) if own else None
    return last if isinstance(last, GameRated) else None
