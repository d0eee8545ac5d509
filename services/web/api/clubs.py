"""Routes for clubs, their members and their officers."""

from collections.abc import Callable
from functools import partial
from typing import Any

from wyps._services.clubs import decide, queries
from wyps._services.clubs.queries import ClubSummary, ClubView
from wyps._services.clubs.state import CLUBS, Club
from wyps._services.competitions.acts import LogFilter, LogLine
from wyps._services.competitions.hosting import commands
from wyps._services.competitions.hosting.queries import leaderboard, officers_log
from wyps._services.core.backend import Transaction
from wyps._services.core.paging import Page
from wyps._services.core.streams import Replayed
from wyps._services.ratings import queries as ratings
from wyps._services.web.api.mounting import Mount
from wyps._services.web.http.context import backend, id_for_new
from wyps._services.web.http.fields import page_schema
from wyps._services.web.http.routes import IDEMPOTENCY_KEY, STATE_CONFLICT, Routes
from wyps._services.web.limits.declared import HEAVY_WRITES
from wyps._services.web.schemas import clubs as schemas
from wyps._services.web.schemas.competitions import (
    ActSchema,
    LogEntrySchema,
    LogQuery,
    PlayerActSchema,
)
from wyps._services.web.schemas.ratings import LeaderboardQuery, LeaderSchema

route = Routes("clubs", "Clubs, their members and their officers.")
writing = partial(route, answer=schemas.ClubSchema, signed_in=True, also=STATE_CONFLICT)

CLUB_ROUTES = Mount(CLUBS, schemas.ClubSchema, operation_ids={})

Body = dict[str, Any]


def _changed(command: Callable[[Transaction], Replayed[Club]]) -> ClubView:
    club = backend().transact(command)
    with backend().connection() as connection:
        return queries.view_of(connection, club)


def _about_a_player(caller: str, id: str, body: Body, decision: commands.About) -> ClubView:
    name, reason = body["player"], body.get("reason")
    return _changed(lambda t: commands.direct_player(t, id, caller, decision, name, reason))


@route(
    "POST /clubs",
    schemas.ClubSchema,
    status=201,
    body=schemas.NewClubSchema,
    signed_in=True,
    limits=[HEAVY_WRITES],
    parameters=[IDEMPOTENCY_KEY],
)
def create_club(caller: str, body: Body) -> ClubView:
    """Found a club. The caller is its first member and officer."""
    id = id_for_new(caller)
    return _changed(lambda transaction: commands.create(transaction, id, caller, **body))


@route("GET /clubs", page_schema(schemas.ClubSummarySchema), query=schemas.ClubsQuery)
def list_clubs(query: Body) -> Page[ClubSummary]:
    """List clubs, newest first."""
    with backend().connection() as connection:
        return queries.search(connection, **query)


@route("GET /clubs/<id>", schemas.ClubSchema)
def get_club(id: str) -> ClubView:
    """Read a club, with its members. `GET /tournaments?club=ID` lists its tournaments."""
    with backend().connection() as connection:
        return queries.read(connection, id)


@route("GET /clubs/<id>/leaderboards/<variant>", page_schema(LeaderSchema), query=LeaderboardQuery)
def get_club_leaderboard(
    id: str, variant: str, query: ratings.LeaderFilter
) -> Page[ratings.Leader]:
    """List the members by rating, as `/leaderboards` lists everyone."""
    with backend().connection() as connection:
        return leaderboard(connection, id, variant, query)


@route("GET /clubs/<id>/log", page_schema(LogEntrySchema), query=LogQuery)
def get_club_log(id: str, query: LogFilter) -> Page[LogLine]:
    """List everything that the officers did, by default oldest first."""
    with backend().connection() as connection:
        return officers_log(connection, id, query)


@writing("PATCH /clubs/<id>", body=schemas.ClubChangeSchema, limits=[HEAVY_WRITES])
def change_club(caller: str, id: str, body: Body) -> ClubView:
    """Rename it, or change its description."""
    return _changed(lambda transaction: commands.change_terms(transaction, id, caller, **body))


@writing("POST /clubs/<id>/join", body=schemas.ClubJoiningSchema, limits=[HEAVY_WRITES])
def join_club(caller: str, id: str, body: Body) -> ClubView:
    """Ask to join. If you are invited, or give an invitation link's code, you are in at once."""
    return _changed(lambda transaction: commands.join(transaction, id, caller, body["code"]))


@writing("POST /clubs/<id>/leave")
def leave_club(caller: str, id: str) -> ClubView:
    """Leave, withdraw your request, or decline an invitation.

    You leave its members-only leagues after this season, and its members-only tournaments if they
    have not started.
    """
    return _changed(lambda t: commands.change(t, id, partial(decide.leave, player=caller)))


@writing("POST /clubs/<id>/admit", body=PlayerActSchema)
def admit_to_club(caller: str, id: str, body: Body) -> ClubView:
    """Admit a player who has asked to join."""
    return _about_a_player(caller, id, body, decide.admit)


@writing("POST /clubs/<id>/invite", body=PlayerActSchema, limits=[HEAVY_WRITES])
def invite_to_club(caller: str, id: str, body: Body) -> ClubView:
    """Invite a player, even one who was removed. They get a notice, and accept by joining."""
    return _about_a_player(caller, id, body, decide.invite)


@writing("POST /clubs/<id>/refuse", body=PlayerActSchema)
def refuse_club_request(caller: str, id: str, body: Body) -> ClubView:
    """Refuse a request, or take back an invitation. The player may ask again."""
    return _about_a_player(caller, id, body, decide.refuse)


@writing("POST /clubs/<id>/remove", body=PlayerActSchema)
def remove_from_club(caller: str, id: str, body: Body) -> ClubView:
    """Put out a member or an applicant, who can then neither ask nor use the link."""
    return _about_a_player(caller, id, body, decide.remove)


@writing("POST /clubs/<id>/name-officer", body=PlayerActSchema)
def name_club_officer(caller: str, id: str, body: Body) -> ClubView:
    """Make a member an officer, who directs all of the club's competitions."""
    return _about_a_player(caller, id, body, decide.name_officer)


@writing("POST /clubs/<id>/unname-officer", body=PlayerActSchema)
def unname_club_officer(caller: str, id: str, body: Body) -> ClubView:
    """Make an officer a plain member, who stops directing at once. The last one must stay."""
    return _about_a_player(caller, id, body, decide.unname_officer)


@writing("POST /clubs/<id>/close", body=ActSchema, limits=[HEAVY_WRITES])
def close_club(caller: str, id: str, body: Body) -> ClubView:
    """Take no more members or competitions. Those that it has must be over."""
    return _changed(lambda t: commands.close(t, id, caller, body.get("reason")))


@writing("POST /clubs/<id>/reopen", body=ActSchema)
def reopen_club(caller: str, id: str, body: Body) -> ClubView:
    """Open a closed club again, with the members that it had."""
    return _changed(lambda t: commands.direct(t, id, caller, body.get("reason"), decide.reopen))
