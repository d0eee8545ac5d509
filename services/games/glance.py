"""All that a move needs to read, in one query. Round trips are most of what a move costs."""

from dataclasses import dataclass

from events.connection import one
from services.core import outages
from services.core.backend import Transaction
from services.core.streams import Replayed
from services.games.state import GAMES, Game
from services.players import commands as players
from services.players import tokens

_GLANCE = f"""
    SELECT ({tokens.OWNER_IN_GOOD_STANDING}),
        (SELECT hash FROM events WHERE stream = %s ORDER BY version DESC LIMIT 1),
        (SELECT name FROM players WHERE id = %s), (SELECT name FROM players WHERE id = %s),
        uptime.*
    FROM ({outages.UPTIME}) AS uptime
"""


@dataclass(frozen=True)
class Glance:
    caller: str
    game: Replayed[Game]
    names: dict[str, str]


def at_game(transaction: Transaction, id: str, token: str) -> Glance:
    """Whatever that query does not settle is read in the ordinary way."""
    reader, game = transaction.reader, GAMES.remembered(id)
    seats = (game.state.black, game.state.white) if game else (None, None)
    caller, latest_hash, black, white, *uptime = one(
        reader.execute(_GLANCE, (tokens.hashed(token), GAMES.stream(id), *seats))
    )
    caller = caller or tokens.owner(reader, token)
    if game and game.head.hash == latest_hash:
        transaction.known_uptime = outages.Uptime(*uptime)
    else:
        game = GAMES.load(reader, id)
    if seats[0] and seats[1] and seats == (game.state.black, game.state.white):
        return Glance(caller, game, {seats[0]: black, seats[1]: white})
    return Glance(caller, game, players.names_of(reader, (game.state.black, game.state.white)))
