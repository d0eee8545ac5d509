"""Reading leagues, for routes and pages alike."""

from typing import cast

from wyps._events.connection import Connection
from wyps._services.competitions import acts, summaries
from wyps._services.competitions.leagues import log
from wyps._services.competitions.leagues.outcome import Outcome, outcome_of
from wyps._services.competitions.leagues.projection import PROJECTION
from wyps._services.competitions.leagues.state import LEAGUES, League
from wyps._services.competitions.leagues.views import LeagueSummary, LeagueView
from wyps._services.competitions.teams import naming
from wyps._services.competitions.teams.queries import current_table
from wyps._services.competitions.tournaments import queries as tournaments
from wyps._services.competitions.tournaments.state import TOURNAMENTS
from wyps._services.core.paging import Page
from wyps._services.core.refusals import NotFound
from wyps._services.core.streams import Replayed
from wyps._services.players import queries as players

_CONDITIONS = {"player": "members @> ARRAY[%(player)s]"}


def search(
    connection: Connection,
    *,
    limit: int,
    after: str | None = None,
    status: str | None = None,
    variant: str | None = None,
    director: str | None = None,
    player: str | None = None,
    club: str | None = None,
    viewer: str | None = None,
    unlisted_too: bool = False,
) -> Page[LeagueSummary]:
    """Newest first. `director` and `player` are names, and `viewer` is the id of who asks."""
    page = summaries.search(
        connection,
        PROJECTION,
        _CONDITIONS,
        limit=limit,
        after=after,
        status=status,
        variant=variant,
        director=director,
        player=player,
        club=club,
        viewer=viewer,
        unlisted_too=unlisted_too,
    )
    return cast(Page[LeagueSummary], page)


def read(connection: Connection, id: str) -> LeagueView:
    """With the latest season's tables as they stand."""
    return _with_names_and_tables(connection, cast(LeagueView, PROJECTION.read(connection, id)))


def directors_log(connection: Connection, id: str, wanted: acts.LogFilter) -> Page[acts.LogLine]:
    return acts.public_log(connection, LEAGUES, id, log.entry, wanted)


def outcome(connection: Connection, id: str, season: int | None = None) -> Outcome:
    """By default of the latest season."""
    league = LEAGUES.load(connection, id).state
    season = len(league.seasons) if season is None else season
    if season > len(league.seasons):
        raise NotFound(f"season {season} has not begun")
    running = league.divisions if season == len(league.seasons) else ()
    latest = [TOURNAMENTS.load(connection, division.tournament).state for division in running]
    found = outcome_of(league, season, latest)
    names = players.names_of(connection, [*found["up"], *found["down"], *found["left_out"]])
    names |= naming.of_teams(connection, league.teams)
    return {
        **found,
        "up": [names[player] for player in found["up"]],
        "down": [names[player] for player in found["down"]],
        "left_out": [names[player] for player in found["left_out"]],
    }


def view_of(connection: Connection, league: Replayed[League]) -> LeagueView:
    """Exactly this version, such as the one that a change has just made."""
    return _with_names_and_tables(connection, cast(LeagueView, PROJECTION.document(league)))


def _with_names_and_tables(connection: Connection, projected: LeagueView) -> LeagueView:
    (league,) = summaries.with_names(connection, [projected])
    members, former = league["members"], league["former_members"]
    listed = [m["name"] for m in (*members, *league["pending"])] + [m["name"] for m in former]
    names = players.names_of(connection, [*listed, *league["invited"]])
    for season in league["seasons"]:
        for division in season["divisions"]:
            division["players"] = [names[player] for player in division["players"]]
            if season is league["seasons"][-1]:
                tournament = division["tournament"]
                division["standings"] = tournaments.current_standings(connection, tournament)
                if division["teams"]:
                    division["team_standings"] = current_table(connection, tournament)
    return {
        **league,
        "members": [{**member, "name": names[member["name"]]} for member in members],
        "pending": [{**member, "name": names[member["name"]]} for member in league["pending"]],
        "invited": [names[player] for player in league["invited"]],
        "former_members": [{**member, "name": names[member["name"]]} for member in former],
        "teams": naming.with_names(connection, league["teams"]),
        "seeding": [names[player] for player in league["seeding"]],
    }
