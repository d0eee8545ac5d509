"""Routes for leagues. A division is a tournament, and its games are ruled on there."""

from typing import Any

from wyps._services.competitions.acts import Act, LogFilter, LogLine
from wyps._services.competitions.leagues import commands, decide, fixtures, queries
from wyps._services.competitions.leagues.events import LeagueFact
from wyps._services.competitions.leagues.outcome import Outcome
from wyps._services.competitions.leagues.state import League
from wyps._services.competitions.leagues.views import LeagueSummary, LeagueView
from wyps._services.competitions.summaries import Summary
from wyps._services.core.backend import Transaction
from wyps._services.core.paging import Page
from wyps._services.players import queries as players
from wyps._services.web.api.competitions import (
    LEAGUES,
    Body,
    mount_creating_and_joining,
    mount_directing,
)
from wyps._services.web.http.context import backend, viewer
from wyps._services.web.http.fields import page_schema
from wyps._services.web.http.routes import Routes
from wyps._services.web.schemas import leagues as schemas
from wyps._services.web.schemas.competitions import ActSchema, LogEntrySchema, LogQuery

route = Routes("leagues", "Seasons of divisions, with promotion and relegation.")

mount_creating_and_joining(route, LEAGUES)
mount_directing(route, LEAGUES)


@route("GET /leagues", page_schema(schemas.LeagueSummarySchema), query=schemas.LeaguesQuery)
def list_leagues(query: dict[str, Any]) -> Page[LeagueSummary]:
    """List leagues, newest first. An unlisted one needs the token of someone who is in it."""
    asker = viewer()
    with backend().connection() as connection:
        return queries.search(connection, viewer=asker, **query)


@route("GET /leagues/<id>", schemas.LeagueSchema)
def get_league(id: str) -> LeagueView:
    """Read a league, with its seasons and the latest tables."""
    with backend().connection() as connection:
        return queries.read(connection, id)


@route("GET /leagues/<id>/log", page_schema(LogEntrySchema), query=LogQuery)
def get_league_log(id: str, query: LogFilter) -> Page[LogLine]:
    """List everything that the directors did, by default oldest first."""
    with backend().connection() as connection:
        return queries.directors_log(connection, id, query)


@route("GET /leagues/<id>/placement", schemas.PlacementSchema, query=schemas.SeasonQuery)
def get_league_placement(id: str, query: dict[str, int]) -> Outcome:
    """See who went up and down after a season, or would if the next one started now."""
    with backend().connection() as connection:
        return queries.outcome(connection, id, query.get("season"))


@route("GET /leagues/<id>/fixtures", schemas.FixturesSchema, query=schemas.FixturesQuery)
def get_league_fixtures(id: str, query: dict[str, Any]) -> fixtures.Fixtures:
    """Read a division's rounds with their dates, or the expected dates of the next season."""
    with backend().connection() as connection:
        return fixtures.read(connection, id, **query)


@LEAGUES.writing(route, "POST /confirm")
def confirm_next_season(caller: str, id: str) -> Summary:
    """Stay for the next season, even if you make no move in this one."""
    return LEAGUES.changed(
        lambda t: commands.change(t, id, lambda league: decide.confirm(league, caller))
    )


@LEAGUES.writing(route, "POST /withdraw", schemas.LeavingSchema)
def withdraw_from_league(caller: str, id: str, body: Body) -> Summary:
    """Leave, forfeiting your games unless you choose `after_season`."""
    return LEAGUES.changed(lambda transaction: commands.withdraw(transaction, id, caller, **body))


@LEAGUES.writing(route, "PUT /seeding", schemas.SeedingSchema)
def seed_league(caller: str, id: str, body: Body) -> Summary:
    """Seed the first season by hand. The divisions are filled from the top in this order."""

    def seed(transaction: Transaction, league: League, act: Act) -> list[LeagueFact]:
        order = players.ids_of(transaction.begin(), body["players"])
        return decide.seed_by_hand(league, act, order)

    return LEAGUES.directed(caller, id, body, seed)


@LEAGUES.writing(route, "POST /start", schemas.SeasonStartSchema)
def start_league(caller: str, id: str, body: Body) -> Summary:
    """Start the first season, or cut a break short. A worker makes the divisions."""
    return LEAGUES.directed(
        caller,
        id,
        body,
        lambda t, league, act: commands.order_start(t, league, act, body["season"]),
    )


@LEAGUES.writing(route, "POST /final", ActSchema)
def declare_league_results_final(caller: str, id: str, body: Body) -> Summary:
    """Declare final the results of every division that has finished."""
    return LEAGUES.directed(caller, id, body, commands.declare_final)
