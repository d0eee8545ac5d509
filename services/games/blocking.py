"""Blocking a player, which also clears away what they have sent."""

from wyps._services.core.backend import Transaction
from wyps._services.games import consent, decide, queries
from wyps._services.games.changes import change
from wyps._services.games.events import GameFact
from wyps._services.games.state import Game
from wyps._services.notices import commands as notices
from wyps._services.players import blocks


def block(transaction: Transaction, player: str, other: str) -> None:
    connection = transaction.begin()
    consent.lock_pair(connection, other, player)
    blocks.add(connection, player, other)
    for game in queries.invitations_by(connection, other, to=player):
        close_invitation(transaction, game.id, player)
    notices.delete_sent_by(connection, other, to=player)


def close_invitation(transaction: Transaction, id: str, player: str) -> None:
    """Cancel it or decline it, whichever is this player's to do, unless it has been answered."""

    def close(game: Game) -> list[GameFact]:
        if game.status != "invited":
            return []
        is_own = game.terms.creator == player
        return decide.cancel(game, player) if is_own else decide.decline(game, player)

    change(transaction, id, lambda game, _: close(game))
