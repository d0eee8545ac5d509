"""All that a move needs to read, in one query. Round trips are most of what a move costs."""

from dataclasses import dataclass

from wyps._events import store
from wyps._events.connection import one
from wyps._services.core import outages
from wyps._services.core.backend import Transaction
from wyps._services.core.streams import Replayed
from wyps._services.games.state import GAMES, Game
from wyps._services.players import queries as players
from wyps._services.players import tokens

_QUERY = f"""
    SELECT ({tokens.OWNER_IN_GOOD_STANDING}),
        {store.last_hash_sql("%s")}, {players.name_sql("%s")}, {players.name_sql("%s")},
        uptime.*
    FROM ({outages.UPTIME}) AS uptime
"""


@dataclass(frozen=True)
class MoveContext:
    caller: str
    game: Replayed[Game]
    names: dict[str, str]


def read(transaction: Transaction, id: str, token: str) -> MoveContext:
    """Whatever that query does not settle is read in the ordinary way."""
    reader, game = transaction.reader, GAMES.remembered(id)
    seats = (game.state.black, game.state.white) if game else (None, None)
    caller, latest_hash, black, white, *uptime = one(
        reader.execute(_QUERY, (tokens.hashed(token), GAMES.stream(id), *seats))
    )
    caller = caller or tokens.owner(reader, token)
    if game and game.head.hash == latest_hash:
        transaction.known_uptime = outages.Uptime(*uptime)
    else:
        game = GAMES.load(reader, id)
    if seats[0] and seats[1] and seats == (game.state.black, game.state.white):
        return MoveContext(caller, game, {seats[0]: black, seats[1]: white})
    return MoveContext(caller, game, players.names_of(reader, (game.state.black, game.state.white)))
