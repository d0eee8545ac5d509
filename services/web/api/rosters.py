"""Routes for rosters and claim links, for tournaments and leagues alike."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from flask import request
from marshmallow import Schema, fields

from wyps._services.competitions.acts import Act
from wyps._services.competitions.leagues import commands as leagues
from wyps._services.competitions.rosters import commands, reading
from wyps._services.competitions.rosters.sheets import LARGEST_FILE
from wyps._services.competitions.tournaments import commands as tournaments
from wyps._services.core.backend import Transaction
from wyps._services.core.projection import Document
from wyps._services.core.refusals import StateConflict
from wyps._services.players import queries as players
from wyps._services.web.http.context import act_of, backend, site
from wyps._services.web.http.fields import about, one_of
from wyps._services.web.http.reading import whole_body
from wyps._services.web.http.routes import STATE_CONFLICT, Routes, View
from wyps._services.web.limits.declared import HEAVY_WRITES
from wyps._services.web.schemas.leagues import LeagueSchema
from wyps._services.web.schemas.players import player_name
from wyps._services.web.schemas.tournaments import TournamentSchema

route = Routes("rosters", "Entering a club's list of players, and handing them their accounts.")

_UPLOAD = {
    "required": True,
    "description": "CSV or xlsx, with a column `name` or `player`, and optionally `rating`.",
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
}
_ROSTER_REFUSALS = STATE_CONFLICT | {
    413: "The file is too large.",
    422: "A row is bad: `detail` names it.",
}


class ClaimSchema(Schema):
    name = fields.String(required=True)
    link = fields.String(required=True)
    code = fields.String(required=True, metadata=about("For `POST /claim`."))


class ClaimsSchema(Schema):
    claims = fields.List(fields.Nested(ClaimSchema), metadata=about("Shown only this once."))


class RosterRowSchema(Schema):
    row = fields.Integer(required=True, metadata=about("Its number in the file."))
    name = fields.String(required=True)
    rating = fields.Integer(required=True, allow_none=True)
    account = one_of(
        ("new", "existing", "entered"),
        required=True,
        metadata=about("`entered`: the player is in this event, or has left it."),
    )


class RosterPreviewSchema(Schema):
    rows = fields.List(fields.Nested(RosterRowSchema), required=True)


class ReissueSchema(Schema):
    player = player_name(load_default=None, metadata=about("Default: every unclaimed account."))


class TournamentWithClaimsSchema(ClaimsSchema, TournamentSchema):
    pass


class LeagueWithClaimsSchema(ClaimsSchema, LeagueSchema):
    pass


@dataclass(frozen=True)
class _Host:
    """A tournament or a league."""

    kind: str
    # Its directors, and everyone who has entered it.
    people: Callable[[Transaction, str], tuple[Iterable[str], Iterable[str]]]
    enter_listed: Callable[[Transaction, str, Act, Mapping[str, int | None]], object]
    shown: Callable[[Transaction, str], Document]


_TOURNAMENT = _Host("tournament", tournaments.people, tournaments.enter_listed, tournaments.shown)
_LEAGUE = _Host("league", leagues.people, leagues.enter_listed, leagues.shown)


class _Rehearsed(Exception):
    """Unwinds the transaction of a preview, which is an upload that is not committed."""


def _upload(host: _Host, caller: str, id: str, *, preview: bool = False) -> Document:
    def directors_act(transaction: Transaction) -> Act:
        return act_of(transaction, caller, {}, host.people(transaction, id)[0])

    # Before the file is read, which a stranger should not be able to make us do.
    backend().transact(directors_act)
    request.max_content_length = LARGEST_FILE
    listings = reading.read(_file())

    def enter(transaction: Transaction) -> Document:
        act, connection = directors_act(transaction), transaction.connection
        listed, made = commands.enrol(connection, listings, f"{host.kind}/{id}", caller)
        known = set(host.people(transaction, id)[1]) if preview else set()
        host.enter_listed(transaction, id, act, listed)
        if preview:
            raise _Rehearsed(commands.outlook(listings, listed, made, known))
        return host.shown(transaction, id) | {
            "claims": commands.issue_claims(connection, made, site())
        }

    try:
        return backend().transact(enter)
    except _Rehearsed as rehearsed:
        return {"rows": rehearsed.args[0]}


def _file() -> bytes:
    """The body; or the one file in it, if it came from a form or `curl -F`."""
    if request.mimetype == "multipart/form-data" and request.files:
        return bytes(next(iter(request.files.values())).read())
    return whole_body(request)


def _reissue(host: _Host, caller: str, id: str, name: str | None) -> Document:
    def reissue(transaction: Transaction) -> Document:
        connection = transaction.connection
        directors, entrants = host.people(transaction, id)
        act_of(transaction, caller, {}, directors)
        one = players.named_in(connection, name)
        asked = [player for player in entrants if one in (None, player)]
        ids = commands.reissuable(connection, asked, f"{host.kind}/{id}", caller)
        if one and not ids:
            raise StateConflict(
                "that account has been claimed, or was not made by a roster of yours"
            )
        return {"claims": commands.issue_claims(connection, ids, site())}

    return backend().transact(reissue)


def _taking_a_file(path: str, answer: type[Schema]) -> Callable[[View], View]:
    return route(
        f"POST {path}",
        answer,
        signed_in=True,
        also=_ROSTER_REFUSALS,
        limits=[HEAVY_WRITES],
        requestBody=_UPLOAD,
    )


@_taking_a_file("/tournaments/<id>/roster", TournamentWithClaimsSchema)
def upload_tournament_roster(caller: str, id: str) -> Document:
    """Enter everyone on a list, or nobody. A name without an account gets one."""
    return _upload(_TOURNAMENT, caller, id)


@_taking_a_file("/tournaments/<id>/roster/preview", RosterPreviewSchema)
def preview_tournament_roster(caller: str, id: str) -> Document:
    """See what uploading this file would do. Nothing is stored."""
    return _upload(_TOURNAMENT, caller, id, preview=True)


@_taking_a_file("/leagues/<id>/roster", LeagueWithClaimsSchema)
def upload_league_roster(caller: str, id: str) -> Document:
    """Enter everyone on a list, or nobody. A name without an account gets one."""
    return _upload(_LEAGUE, caller, id)


@_taking_a_file("/leagues/<id>/roster/preview", RosterPreviewSchema)
def preview_league_roster(caller: str, id: str) -> Document:
    """See what uploading this file would do. Nothing is stored."""
    return _upload(_LEAGUE, caller, id, preview=True)


@route(
    "POST /tournaments/<id>/claims",
    ClaimsSchema,
    body=ReissueSchema,
    signed_in=True,
    also=STATE_CONFLICT,
)
def reissue_tournament_claims(caller: str, id: str, body: dict[str, Any]) -> Document:
    """Get new links for accounts that nobody has claimed. The old links stop working."""
    return _reissue(_TOURNAMENT, caller, id, body["player"])


@route(
    "POST /leagues/<id>/claims",
    ClaimsSchema,
    body=ReissueSchema,
    signed_in=True,
    also=STATE_CONFLICT,
)
def reissue_league_claims(caller: str, id: str, body: dict[str, Any]) -> Document:
    """Get new links for accounts that nobody has claimed. The old links stop working."""
    return _reissue(_LEAGUE, caller, id, body["player"])
