"""Routes for the teams of a tournament or a league."""

from typing import Any

from marshmallow import Schema

from wyps._services.competitions.summaries import Summary
from wyps._services.competitions.teams import commands, decide, queries
from wyps._services.competitions.teams.views import BoardTableView, TeamPageView
from wyps._services.web.api.competitions import LEAGUES, TOURNAMENTS, Body, Resource
from wyps._services.web.http.context import backend
from wyps._services.web.http.routes import Routes
from wyps._services.web.limits.declared import HEAVY_WRITES
from wyps._services.web.schemas import teams as schemas
from wyps._services.web.schemas.competitions import ActSchema, RulingSchema

route = Routes("teams", "The teams of a competition that has `boards`, and their line-ups.")


def _mount(resource: Resource[Any, Any], line_up: type[Schema]) -> None:
    kind = resource.kind

    def decided(caller: str, id: str, team: str, body: Body, how: commands.Decision) -> Summary:
        reason = body.get("reason")
        return resource.changed(
            lambda t: commands.come_or_go(t, kind, id, caller, team, reason, how)
        )

    @resource.writing(
        route, "POST /teams", schemas.NewTeamSchema, status=201, limits=[HEAVY_WRITES]
    )
    def enter_team_in_competition(caller: str, id: str, body: Body) -> Summary:
        """As a director, enter a team and its players."""
        return resource.changed(lambda t: commands.enter(t, kind, id, caller, body))

    @resource.writing(route, "PATCH /teams/<team>", schemas.TeamChangeSchema)
    def change_team_in_competition(caller: str, id: str, team: str, body: Body) -> Summary:
        """As a director, rename a team, or change its squad or its captain."""
        return resource.changed(lambda t: commands.enter(t, kind, id, caller, body, team))

    @resource.writing(route, "PUT /teams/<team>/line-up", line_up)
    def name_boards_in_competition(caller: str, id: str, team: str, body: Body) -> Summary:
        """As its captain or a director, name a team's boards."""
        return resource.changed(lambda t: commands.name_boards(t, kind, id, caller, team, body))

    @resource.writing(route, "POST /teams/<team>/withdraw", ActSchema)
    def withdraw_team_from_competition(caller: str, id: str, team: str, body: Body) -> Summary:
        """As its captain or a director, withdraw a team. Its running games are forfeited."""
        return decided(caller, id, team, body, decide.withdraw)

    @resource.writing(route, "POST /teams/<team>/remove", RulingSchema)
    def remove_team_from_competition(caller: str, id: str, team: str, body: Body) -> Summary:
        """As a director, remove a team. Its running games are forfeited."""
        return decided(caller, id, team, body, decide.remove)

    @resource.writing(route, "POST /teams/<team>/return", ActSchema)
    def return_team_to_competition(caller: str, id: str, team: str, body: Body) -> Summary:
        """Bring a team back: as a director, or as its captain if it withdrew."""
        return decided(caller, id, team, body, decide.bring_back)


_mount(TOURNAMENTS, schemas.NewLineUpSchema)
_mount(LEAGUES, schemas.DefaultLineUpSchema)


@route("GET /tournaments/<id>/teams/<team>", schemas.TeamWithMatchesSchema)
def get_team(id: str, team: str) -> TeamPageView:
    """Read a team, with its matches so far and those to come."""
    with backend().connection() as connection:
        return queries.team(connection, id, team)


@route("GET /tournaments/<id>/results-by-board", schemas.ResultsByBoardSchema)
def get_results_by_board(id: str) -> dict[str, list[BoardTableView]]:
    """Read the table of each board of a team tournament."""
    with backend().connection() as connection:
        return {"boards": queries.results_by_board(connection, id)}
