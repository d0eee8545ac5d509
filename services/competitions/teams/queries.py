"""Reading what a tournament's own view does not hold of its teams."""

from wyps._events.connection import Connection
from wyps._services.competitions.teams import decide, projection
from wyps._services.competitions.teams.naming import with_names
from wyps._services.competitions.teams.views import (
    BoardTableView,
    FixtureView,
    TeamPageView,
    TeamStandingView,
)
from wyps._services.competitions.tournaments.projection import PROJECTION
from wyps._services.competitions.tournaments.state import TOURNAMENTS


def team(connection: Connection, id: str, team: str) -> TeamPageView:
    """With its matches so far, and those to come that are known."""
    tournament = TOURNAMENTS.load(connection, id).state
    tournament.teams.get(team)

    def is_its(match: FixtureView) -> bool:
        return team in (match["home_id"], match["away_id"])

    (view,) = (each for each in projection.describe(tournament)["teams"] if each["id"] == team)
    to_come = range(len(tournament.rounds) + 1, (tournament.planned_rounds or 0) + 1)
    page: TeamPageView = {
        **view,
        "matches": [m for round in projection.matches(tournament) for m in round if is_its(m)],
        "fixtures": [m for n in to_come for m in projection.fixtures(tournament, n) if is_its(m)],
    }
    return with_names(connection, page)


def current_table(connection: Connection, id: str) -> list[TeamStandingView]:
    table: list[TeamStandingView] = PROJECTION.read(connection, id)["team_standings"]
    return with_names(connection, table)


def results_by_board(connection: Connection, id: str) -> list[BoardTableView]:
    tournament = TOURNAMENTS.load(connection, id).state
    decide.require_teams(tournament)
    return with_names(connection, projection.by_board(tournament))
