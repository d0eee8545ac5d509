"""What a sanction for abuse clears away.

Messages, announcements and calls are hidden by the queries that read them, while it is in force.
"""

from wyps._events import search
from wyps._services.clubs.state import CLUBS
from wyps._services.competitions import written
from wyps._services.competitions.acts import Act
from wyps._services.competitions.hosting.officers import in_charge
from wyps._services.competitions.leagues import commands as leagues
from wyps._services.competitions.leagues import decide as league_rules
from wyps._services.competitions.leagues.events import LeagueFact
from wyps._services.competitions.leagues.state import LEAGUES, League
from wyps._services.competitions.series import commands as series
from wyps._services.competitions.series.state import SERIES
from wyps._services.competitions.tournaments import commands as tournaments
from wyps._services.competitions.tournaments import directing
from wyps._services.competitions.tournaments.events import TournamentFact
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.core import texts
from wyps._services.core.backend import Transaction
from wyps._services.games import blocking
from wyps._services.games import queries as games
from wyps._services.notices import commands as notices
from wyps._services.players.sanctions import Sanction


def impose(transaction: Transaction, sanction: Sanction) -> None:
    connection, player = transaction.begin(), sanction.player
    for game in games.invitations_by(connection, player):
        blocking.close_invitation(transaction, game.id, player)
    notices.delete_sent_by(connection, player)
    in_leagues = search.streams_mentioning(connection, LEAGUES.name, player)
    in_tournaments = search.streams_mentioning(connection, TOURNAMENTS.name, player)
    in_clubs = search.streams_mentioning(connection, CLUBS.name, player)
    in_series = search.streams_mentioning(connection, SERIES.name, player)
    streams = [*in_leagues, *in_tournaments, *in_clubs, *in_series]
    own = written.by_or_about(connection, streams, player, since=sanction.since)
    own |= written.names_made_from(connection, streams, own)
    texts.set_hidden(connection, own - texts.hidden_among(connection, own), sanction.id)
    _cancel_open(transaction, sanction, in_leagues, in_tournaments)
    for id in map(SERIES.id_of, in_series):
        series.cancel_if_theirs(transaction, id, player, lambda: _act(sanction))


def _act(sanction: Sanction) -> Act:
    return Act(sanction.moderator, sanction.reason, as_moderator=True)


def _cancel_open(
    transaction: Transaction, sanction: Sanction, in_leagues: list[str], in_tournaments: list[str]
) -> None:
    """One that is being played has other people's games in it, so a moderator decides on that."""
    act = _act(sanction)

    def is_theirs_and_open(competition: League | Tournament) -> bool:
        # A club's other officers carry on with it.
        heads = in_charge(competition.director, competition.officers)
        return competition.status == "open" and heads == (sanction.player,)

    def cancel_league(league: League) -> list[LeagueFact]:
        return league_rules.cancel(league, act) if is_theirs_and_open(league) else []

    def cancel_tournament(tournament: Tournament) -> list[TournamentFact]:
        return directing.cancel(tournament, act) if is_theirs_and_open(tournament) else []

    for id in map(LEAGUES.id_of, in_leagues):
        if is_theirs_and_open(LEAGUES.load(transaction.begin(), id).state):
            leagues.change(transaction, id, cancel_league)
    for id in map(TOURNAMENTS.id_of, in_tournaments):
        if is_theirs_and_open(TOURNAMENTS.load(transaction.begin(), id).state):
            tournaments.change(transaction, id, cancel_tournament)
