"""Freeing the names that a roster took, and that nobody has claimed or played under."""

from collections.abc import Iterable

from wyps._events.connection import Connection, one
from wyps._services.competitions import holding
from wyps._services.core.backend import Transaction
from wyps._services.core.ids import new_id
from wyps._services.games import blocking
from wyps._services.games import queries as games
from wyps._services.notices import commands as notices
from wyps._services.players import codes, hidden_names
from wyps._services.players import commands as accounts


def unclaimed_among(connection: Connection, players: Iterable[str]) -> set[str]:
    """Locked, so that none is claimed while it is freed."""
    rows = connection.execute(
        "SELECT player FROM roster_accounts WHERE player = ANY(%s)", (list(players),)
    )
    made = [player for (player,) in rows]
    return set(accounts.unclaimed_among(connection, made)) if made else set()


def maker_of(connection: Connection, player: str) -> str:
    """The director whose roster made the account."""
    query = "SELECT director FROM roster_accounts WHERE player = %s"
    return str(one(connection.execute(query, (player,)))[0])


def free_unused(transaction: Transaction, players: Iterable[str]) -> set[str]:
    """Gives those that it freed. One that a club or another competition holds is kept."""
    unused = unclaimed_among(transaction.begin(), players)
    if not unused:
        return unused
    # Nobody can sign in to such an account, so only a tournament can have given it a game.
    for tournament in holding.tournaments_with(transaction, unused):
        unused -= {p for pair in tournament.pairs() if pair.game for p in (pair.black, pair.white)}
        unused -= set(() if tournament.is_over else tournament.active())
    for league in holding.leagues_with(transaction, unused):
        unused -= set(() if league.is_over else league.active())
    for club in holding.clubs_with(transaction, unused):
        unused -= set(club.active())
    for player in sorted(unused):
        _free(transaction, player)
    return unused


def _free(transaction: Transaction, player: str) -> None:
    """Events name the account, so it stays, as an erased one does."""
    connection = transaction.begin()
    for game in games.invitations_to(connection, player):
        blocking.close_invitation(transaction, game.id, player)
    accounts.erase(connection, player, f"unclaimed-{new_id()}")
    codes.withdraw(connection, player, "claim")
    hidden_names.forget(connection, player)
    notices.delete_inbox(connection, player)
    connection.execute("DELETE FROM roster_accounts WHERE player = %s", (player,))
