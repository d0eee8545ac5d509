"""Erasing an account. Events name a player only by id, so no chain is touched."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from wyps._events import jobs, search
from wyps._services.clubs.state import CLUBS
from wyps._services.competitions.acts import Act
from wyps._services.competitions.hosting import commands as hosting
from wyps._services.competitions.leagues import commands as leagues
from wyps._services.competitions.leagues import decide as league_rules
from wyps._services.competitions.leagues.events import LeagueFact
from wyps._services.competitions.leagues.state import LEAGUES, League
from wyps._services.competitions.series import commands as series
from wyps._services.competitions.series.state import SERIES
from wyps._services.competitions.teams import notices as team_notices
from wyps._services.competitions.tournaments import commands as tournaments
from wyps._services.competitions.tournaments import directing, entries
from wyps._services.competitions.tournaments.events import TournamentFact
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.core import texts
from wyps._services.core.backend import Transaction
from wyps._services.core.ids import new_id
from wyps._services.core.refusals import StateConflict
from wyps._services.games import commands as games
from wyps._services.games.queries import unfinished_of
from wyps._services.players import commands as accounts
from wyps._services.players import hidden_names
from wyps._services.privacy import holdings, mentions


def erase(transaction: Transaction, player: str) -> None:
    connection, alias = transaction.begin(), f"{texts.ERASED}{new_id()}"
    name = accounts.erase(connection, player, alias)
    # First, since a club's competitions then get another officer.
    in_clubs = search.streams_mentioning(connection, CLUBS.name, player)
    for stream in in_clubs:
        hosting.leave_for_good(transaction, CLUBS.id_of(stream), player)
    in_leagues = search.streams_mentioning(connection, LEAGUES.name, player)
    in_tournaments = search.streams_mentioning(connection, TOURNAMENTS.name, player)

    def farewell() -> Act:
        # With a reason, a cancellation also ends a recurrence.
        return Act(player, texts.keep(connection, "The director erased their account."))

    for stream in in_leagues:
        league = LEAGUES.load(connection, LEAGUES.id_of(stream))
        team_notices.tell_of_erasure(transaction, league.state, league.head, player)
        leagues.change(transaction, LEAGUES.id_of(stream), partial(_leave_league, player, farewell))
    for stream in in_tournaments:
        tournament = TOURNAMENTS.load(connection, TOURNAMENTS.id_of(stream))
        team_notices.tell_of_erasure(transaction, tournament.state, tournament.head, player)
        tournaments.change(
            transaction, TOURNAMENTS.id_of(stream), partial(_leave, player, farewell)
        )
    in_series = search.streams_mentioning(connection, SERIES.name, player)
    for stream in in_series:
        series.cancel_if_theirs(transaction, SERIES.id_of(stream), player, farewell)
    _give_up_games(transaction, player)
    for known_as in filter(None, (name, hidden_names.of(connection, player))):
        mentions.strike_out(
            connection,
            player,
            known_as,
            alias,
            [*in_clubs, *in_leagues, *in_tournaments, *in_series],
        )
    holdings.delete_rows_of(connection, player)
    # Mail that is waiting, whose last error may quote the address.
    jobs.cancel_for(connection, player)


def _leave(
    player: str, farewell: Callable[[], Act], tournament: Tournament
) -> Sequence[TournamentFact]:
    """One that is being played runs by itself. One that has not started would wait for ever."""
    if tournament.status == "open" and tournament.directors == (player,):
        return directing.cancel(tournament, farewell())
    if tournament.is_over:
        return []
    return entries.withdraw(tournament, player)


def _leave_league(player: str, farewell: Callable[[], Act], league: League) -> Sequence[LeagueFact]:
    if league.status == "open" and league.directors == (player,):
        return league_rules.cancel(league, farewell())
    return [] if league.is_over else league_rules.withdraw(league, player)


def _give_up_games(transaction: Transaction, player: str) -> None:
    for game in unfinished_of(transaction.begin(), player):
        # It may have ended since, and the opponent's flag may be down.
        with suppress(StateConflict):
            if game.status == "playing":
                games.resign(transaction, game.id, player)
            elif game.terms.creator == player:
                games.cancel(transaction, game.id, player)
            else:
                games.decline(transaction, game.id, player)
