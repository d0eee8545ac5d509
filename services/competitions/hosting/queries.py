"""Reading a club's competitions, leaderboard and log, for routes and pages alike."""

from functools import partial

from wyps._events.connection import Connection
from wyps._services.clubs.state import CLUBS
from wyps._services.competitions import acts, summaries
from wyps._services.competitions.hosting import log
from wyps._services.competitions.leagues import projection as leagues
from wyps._services.competitions.summaries import Summary
from wyps._services.competitions.tournaments import projection as tournaments
from wyps._services.core.paging import Page, page_of
from wyps._services.ratings import queries as ratings

_MOST_CURRENT = 100
_OF_LEAGUES = {"is_over": "(status IN ('finished', 'cancelled')) = %(is_over)s"}
# A league stands for its divisions.
_OF_TOURNAMENTS = {"is_over": f"{_OF_LEAGUES['is_over']} AND league IS NULL"}


def current(connection: Connection, club: str, for_member: bool) -> list[Summary]:
    """Those under way, and then those to come, the soonest first."""
    search = partial(summaries.search, connection, club=club, unlisted_too=for_member)
    found = [
        *search(tournaments.PROJECTION, _OF_TOURNAMENTS, is_over=False, limit=_MOST_CURRENT).items,
        *search(leagues.PROJECTION, _OF_LEAGUES, is_over=False, limit=_MOST_CURRENT).items,
    ]
    return sorted(found, key=lambda each: (each["status"] == "open", each["starts_at"] or 2**62))


def past(
    connection: Connection, club: str, for_member: bool, limit: int, after: str | None
) -> Page[Summary]:
    """Newest first. Both tables page by time and stream, so one cursor serves them."""
    search = partial(summaries.search, connection, club=club, unlisted_too=for_member)
    pages = {
        "tournament": search(
            tournaments.PROJECTION, _OF_TOURNAMENTS, is_over=True, limit=limit + 1, after=after
        ),
        "league": search(
            leagues.PROJECTION, _OF_LEAGUES, is_over=True, limit=limit + 1, after=after
        ),
    }
    rows = [(s, s["created_at"], f"{kind}/{s['id']}") for kind in pages for s in pages[kind].items]
    return page_of(sorted(rows, key=lambda row: row[1:], reverse=True), limit)


def officers_log(connection: Connection, id: str, wanted: acts.LogFilter) -> Page[acts.LogLine]:
    return acts.public_log(connection, CLUBS, id, log.entry, wanted)


def leaderboard(
    connection: Connection, id: str, variant: str, wanted: ratings.LeaderFilter
) -> Page[ratings.Leader]:
    members = CLUBS.load(connection, id).state.active()
    return ratings.leaderboard(connection, variant, wanted, among=members)
