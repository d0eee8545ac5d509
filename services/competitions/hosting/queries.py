"""Reading a club's competitions, leaderboard and log, for routes and pages alike."""

from collections.abc import Sequence
from typing import Any, cast

from wyps._events.connection import Connection
from wyps._services.clubs.state import CLUBS
from wyps._services.competitions import acts, summaries
from wyps._services.competitions.hosting import log
from wyps._services.competitions.leagues import projection as leagues
from wyps._services.competitions.summaries import Summary
from wyps._services.competitions.tournaments import projection as tournaments
from wyps._services.competitions.tournaments.stages import listing
from wyps._services.competitions.tournaments.stages import queries as stages
from wyps._services.competitions.tournaments.views import TournamentSummary
from wyps._services.core.paging import Page, page_of
from wyps._services.ratings import queries as ratings

_MOST_CURRENT = 100
_IS_OVER = {"status": "(status IN ('finished', 'cancelled')) = %(status)s"}
# A league stands for its divisions.
_NO_DIVISIONS = {"club": "club = %(club)s AND league IS NULL"}


def current(connection: Connection, club: str, for_member: bool) -> list[Summary]:
    """Those under way, and then those to come, the soonest first."""
    found = _hosted(connection, club, for_member, is_over=False, limit=_MOST_CURRENT)
    listed = (summary for summary, *_ in found)
    return sorted(listed, key=lambda each: (each["status"] == "open", each["starts_at"] or 2**62))


def past(
    connection: Connection, club: str, for_member: bool, limit: int, after: str | None
) -> Page[Summary]:
    """Newest first. Both tables page by time and stream, so one cursor serves them."""
    found = _hosted(connection, club, for_member, is_over=True, limit=limit + 1, after=after)
    return page_of(sorted(found, key=lambda row: row[1:], reverse=True), limit)


def _hosted(
    connection: Connection, club: str, for_member: bool, *, is_over: bool, **page: Any
) -> list[tuple[Summary, int, str]]:
    """Up to a page of each kind, each with its key for paging."""
    asked: dict[str, Any] = {"club": club, "unlisted_too": for_member, "status": is_over, **page}
    cups = summaries.search(
        connection, tournaments.PROJECTION, _IS_OVER | _NO_DIVISIONS, once=listing.once, **asked
    ).items
    found: dict[str, Sequence[Summary]] = {
        "tournament": stages.with_names(connection, cast(list[TournamentSummary], cups)),
        "league": summaries.search(connection, leagues.PROJECTION, _IS_OVER, **asked).items,
    }
    return [(s, s["created_at"], f"{kind}/{s['id']}") for kind in found for s in found[kind]]


def officers_log(connection: Connection, id: str, wanted: acts.LogFilter) -> Page[acts.LogLine]:
    return acts.public_log(connection, CLUBS, id, log.entry, wanted)


def leaderboard(
    connection: Connection, id: str, variant: str, wanted: ratings.LeaderFilter
) -> Page[ratings.Leader]:
    members = CLUBS.load(connection, id).state.active()
    return ratings.leaderboard(connection, variant, wanted, among=members)
