"""What a moderator does to an account, short of a sanction."""

from wyps._events.connection import Connection
from wyps._services.clubs import decide as club_rules
from wyps._services.competitions import commands as competitions
from wyps._services.competitions import holding
from wyps._services.competitions.hosting import commands as hosting
from wyps._services.competitions.leagues.commands import LEAGUE
from wyps._services.competitions.rosters import freeing
from wyps._services.competitions.tournaments.commands import TOURNAMENT
from wyps._services.core.backend import Transaction
from wyps._services.core.refusals import Invalid, NotAllowed, StateConflict
from wyps._services.moderation import log
from wyps._services.players import administration, roles
from wyps._services.players import queries as players
from wyps._services.players.names import is_house


def require_answerable(connection: Connection, player: str) -> None:
    """Moderators answer to the operator, so that none can shut the others out."""
    if is_house(player):
        raise Invalid(f"{player} is a house bot, not an account")
    if roles.is_moderator(connection, player):
        raise NotAllowed("that account is a moderator's: only the operator can deal with it")


def set_suspended(
    transaction: Transaction, moderator: str, name: str, reason: str | None, *, suspended: bool
) -> None:
    connection = transaction.begin()
    player = players.id_of(connection, name)
    require_answerable(connection, player)
    if administration.is_suspended(connection, player) != suspended:
        administration.set_suspended(connection, name, suspended=suspended)
        log.note(connection, moderator, "suspended" if suspended else "reinstated", player, reason)


def free_name(transaction: Transaction, moderator: str, name: str, reason: str | None) -> None:
    """The account leaves its competitions and clubs first."""
    connection = transaction.begin()
    player = players.id_of(connection, name)
    if not freeing.unclaimed_among(connection, [player]):
        raise StateConflict("that account has been claimed, or was not made by a roster")
    director = freeing.maker_of(connection, player)
    for tournament in holding.tournaments_with(transaction, [player]):
        if tournament.is_active(player) and not tournament.is_over:
            competitions.remove(transaction, TOURNAMENT, tournament.id, moderator, None, name)
    for league in holding.leagues_with(transaction, [player]):
        if not league.is_over:
            competitions.remove(transaction, LEAGUE, league.id, moderator, None, name)
    # Leaving its last club frees it, if anything can.
    for club in holding.clubs_with(transaction, [player]):
        hosting.direct_player(transaction, club.id, moderator, club_rules.remove, name, None)
    if freeing.unclaimed_among(connection, [player]) - freeing.free_unused(transaction, [player]):
        raise StateConflict("that account has a game: to free its name all the same, hide the name")
    log.note(connection, moderator, "freed a name from the roster of", director, reason)
