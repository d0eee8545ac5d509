"""The competitions that hold certain players, or that a club hosts, as the log has them now."""

from collections.abc import Collection, Iterable
from typing import Any

from wyps._events import jobs
from wyps._events.connection import Connection
from wyps._services.clubs import queries as clubs
from wyps._services.clubs.state import CLUBS, Club
from wyps._services.competitions.leagues.state import LEAGUES, League
from wyps._services.competitions.series.state import SERIES, Series
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.core.backend import Transaction
from wyps._services.core.job_kinds import JobKind
from wyps._services.core.streams import StreamKind


def tournaments_with(transaction: Transaction, players: Collection[str]) -> list[Tournament]:
    """Those in which one of them is entered, or has a row in the table."""
    connection, listed = transaction.begin(), "SELECT stream FROM tournaments WHERE entrants && %s"
    ids = _ids(connection, TOURNAMENTS.name, listed, players, transaction.changes)
    found = (replayed.state for replayed in TOURNAMENTS.find_all(connection, ids).values())
    return [each for each in found if any(player in players for player in each.by_rating())]


def leagues_with(transaction: Transaction, players: Collection[str]) -> list[League]:
    connection, listed = transaction.begin(), "SELECT stream FROM leagues WHERE members && %s"
    ids = _ids(connection, LEAGUES.name, listed, players, transaction.changes)
    found = (replayed.state for replayed in LEAGUES.find_all(connection, ids).values())
    return [each for each in found if any(player in players for player in each.members)]


def clubs_with(transaction: Transaction, players: Collection[str]) -> list[Club]:
    connection = transaction.begin()
    ids = _ids(connection, CLUBS.name, clubs.WITH_MEMBERS_SQL, players, transaction.changes)
    found = (replayed.state for replayed in CLUBS.find_all(connection, ids).values())
    return [each for each in found if any(map(each.has_member, players))]


def hosted_by(
    transaction: Transaction, club: str, *, past_too: bool = False
) -> tuple[list[League], list[Tournament]]:
    """A club's that are not over, with the divisions."""
    return (
        _hosted(transaction, LEAGUES, "leagues", club, past_too),
        _hosted(transaction, TOURNAMENTS, "tournaments", club, past_too),
    )


def series_of(transaction: Transaction, club: str) -> list[Series]:
    return _hosted(transaction, SERIES, "series", club, past_too=True)


def _hosted(
    transaction: Transaction, kind: StreamKind[Any, Any], table: str, club: str, past_too: bool
) -> list[Any]:
    connection = transaction.begin()
    wanted = "true" if past_too else "status NOT IN ('finished', 'cancelled')"
    listed = f"SELECT stream FROM {table} WHERE club = ANY(%s) AND {wanted}"
    ids = _ids(connection, kind.name, listed, [club], transaction.changes)
    found = (replayed.state for replayed in kind.find_all(connection, ids).values())
    return [each for each in found if each.terms.club == club and (past_too or not each.is_over)]


def _ids(
    connection: Connection, kind: str, listed: str, players: Collection[str], changed: Iterable[str]
) -> list[str]:
    """A row that is behind says nothing, so those streams are looked at too."""
    behind = jobs.streams_awaiting(JobKind.PROJECT.kind, f"{kind}/")
    rows = connection.execute(f"{listed} UNION {behind}", (list(players),))
    streams = {stream for (stream,) in rows} | {s for s in changed if s.startswith(f"{kind}/")}
    return sorted(stream.partition("/")[2] for stream in streams)
