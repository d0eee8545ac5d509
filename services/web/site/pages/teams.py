"""The pages that only a competition of teams has."""

from flask import Blueprint, request

from wyps._services.clubs import queries as clubs
from wyps._services.competitions.teams import queries
from wyps._services.competitions.teams.views import TeamView
from wyps._services.core.refusals import NotFound
from wyps._services.web.http.context import backend
from wyps._services.web.http.fields import LARGEST_PAGE
from wyps._services.web.site import snapshots, tournament_tables, visitor
from wyps._services.web.site.pages import leagues
from wyps._services.web.site.pages.tournaments import framed, read_followed

pages = Blueprint("team_pages", __name__)


@pages.app_template_global()
def clubs_of_teams() -> list[tuple[str, str]]:
    """Each club's id and name, for a director to choose from."""
    with backend().connection() as connection:
        found = clubs.search(connection, limit=LARGEST_PAGE).items
    return sorted(((club["id"], club["name"]) for club in found), key=lambda c: c[1].casefold())


def _club_name(snapshot: snapshots.Snapshot, team: TeamView) -> str | None:
    return snapshot.read(clubs.names_of, (team["club"],)).get(team["club"] or "")


@pages.get("/tournaments/<id>/teams/<team>")
def team(id: str, team: str) -> str:
    tournament, snapshot = read_followed(id), snapshots.followed("tournament", id)
    found = snapshot.read(queries.team, id, team)
    coming = len(tournament["rounds"]) + 1
    last = tournament["planned_rounds"] or coming
    return framed(
        "teams/team",
        tournament,
        team=found,
        club_name=_club_name(snapshot, found),
        entries=snapshot.once("entries", lambda: tournament_tables.entries(tournament)),
        to_come=range(coming, last + 1),
        # The round that was asked for may have been paired since.
        round=max(coming, min(request.args.get("round", coming, type=int), last)),
    )


@pages.get("/tournaments/<id>/by-board")
def by_board(id: str) -> str:
    tournament, snapshot = read_followed(id), snapshots.followed("tournament", id)
    if not tournament["boards"]:
        raise NotFound("this tournament is not for teams")
    tables = snapshot.read(queries.results_by_board, id)
    players = snapshot.once(
        ("standings", None, False), lambda: tournament_tables.standings(snapshot, tournament, None)
    )
    board = request.args.get("board", 1, type=int)
    if not 0 <= board <= len(tables):
        raise NotFound(f"a match has no board {board}")
    return framed(
        "teams/by_board", tournament, tables=tables, board=board, rows=players.page(visitor.name())
    )


@pages.get("/leagues/<id>/teams/<team>")
def league_team(id: str, team: str) -> str:
    league = leagues.read_followed(id)
    if (found := next((each for each in league["teams"] if each["id"] == team), None)) is None:
        raise NotFound("this league has no such team")
    club_name = _club_name(snapshots.followed("league", id), found)
    return leagues.framed("team", league, team=found, club_name=club_name)
