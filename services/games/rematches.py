"""Another game on the same terms, with the colours changed.

A rematch's id derives from the game before it. So two players who ask together race for one
stream, and the one who loses that race decides again, finds the offer and accepts it.
"""

from itertools import count

from wyps._engine.board import opponent
from wyps._events.connection import Connection
from wyps._services.core.backend import Transaction
from wyps._services.core.ids import derived_id
from wyps._services.core.refusals import NotAllowed, NotFound, StateConflict
from wyps._services.core.streams import Replayed
from wyps._services.games import challenges, commands
from wyps._services.games.state import GAMES, Game
from wyps._services.players import queries as players


def ask(transaction: Transaction, id: str, player: str) -> Replayed[Game]:
    """Offer it, or accept the opponent's offer. Asking again changes nothing."""
    connection = transaction.begin()
    game = GAMES.load(connection, id).state
    if (colour := game.colour_of(player)) is None:
        raise NotAllowed("only the players of a game can ask for its rematch")
    other, terms = game.player(opponent(colour)), game.terms
    if not (game.is_over and game.started_at and other):
        raise StateConflict("a rematch follows a game that has been played to its end")
    if terms.tournament:
        raise StateConflict("a tournament's game has no rematch: challenge the player instead")
    next_id, offer = _latest(connection, id)
    challenge = challenges.Challenge(
        opponent=players.name_of(connection, other),
        colour=opponent(colour),
        variant=terms.variant,
        size=terms.size,
        rated=terms.rated,
        clock=terms.clock,
        vacation=terms.vacation,
        exchange=terms.exchange,
        lexicon=terms.lexicon,
    )
    # If the opponent's offer has come since the look above, issuing gives that one.
    offer = offer or challenges.issue(transaction, next_id, player, challenge)
    is_own = offer.state.terms.creator == player
    return offer if is_own else commands.accept(transaction, next_id, player)


def read(connection: Connection, id: str) -> Replayed[Game]:
    _, offer = _latest(connection, GAMES.load(connection, id).state.id)
    if offer is None:
        raise NotFound("no rematch of this game is on offer or being played")
    return offer


def _latest(connection: Connection, id: str) -> tuple[str, Replayed[Game] | None]:
    """The rematch that is offered or running; or else the id for the next."""
    ids = (derived_id("rematch", id, attempt) for attempt in count())
    attempts = ((each, GAMES.find(connection, each)) for each in ids)
    return next((each, game) for each, game in attempts if not (game and game.state.is_over))
