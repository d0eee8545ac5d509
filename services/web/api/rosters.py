"""Routes for rosters and claim links, for tournaments, leagues and clubs alike."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from flask import request
from marshmallow import Schema, fields, validate

from wyps._events.connection import Connection
from wyps._services.clubs import queries as clubs
from wyps._services.competitions.competition import require_director
from wyps._services.competitions.hosting import rosters as club_rosters
from wyps._services.competitions.rosters import commands, reading
from wyps._services.competitions.rosters.claims import Claimable, behind
from wyps._services.core.backend import Transaction
from wyps._services.core.tables.sheets import LARGEST_FILE
from wyps._services.web.api.clubs import CLUB_ROUTES
from wyps._services.web.api.competitions import LEAGUES, TOURNAMENTS, Body, Resource
from wyps._services.web.api.mounting import Mountable
from wyps._services.web.http.context import backend, site
from wyps._services.web.http.fields import about, one_of, text
from wyps._services.web.http.reading import whole_body
from wyps._services.web.http.routes import STATE_CONFLICT, Routes
from wyps._services.web.limits.declared import HEAVY_WRITES
from wyps._services.web.schemas.clubs import ClubSchema
from wyps._services.web.schemas.leagues import LeagueSchema
from wyps._services.web.schemas.players import player_name
from wyps._services.web.schemas.tournaments import TournamentSchema

route = Routes("rosters", "Entering a club's list of players, and handing them their accounts.")

Uploading = Callable[[Transaction, str, str, Sequence[reading.Listing]], commands.Upload[Any]]

_SHORT = validate.Length(max=200)
_UPLOAD = {
    "required": True,
    "description": "CSV or xlsx, with a header row, the players' names and perhaps their ratings.",
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
}
_ROSTER_REFUSALS = STATE_CONFLICT | {
    413: "The file is too large.",
    422: "A row is bad, and `detail` names it; or the file is unclear, and `setting` names the "
    "query that would settle it. `layout` has the sheets and columns to choose from.",
}


class RosterQuery(Schema):
    encoding = fields.String(
        validate=validate.Length(max=40), metadata=about("Of a CSV, such as `windows-1250`.")
    )
    sheet = fields.String(validate=_SHORT, metadata=about("Default: the workbook's active one."))
    name = fields.List(
        fields.String(validate=_SHORT),
        validate=validate.Length(max=5),
        metadata=about("The header of the names. Several are joined in the order given."),
    )
    rating = fields.String(
        validate=_SHORT, metadata=about("The header of the ratings, or empty for none.")
    )


class WarningsSchema(Schema):
    warnings = fields.List(
        fields.String(), metadata=about("What was guessed, changed or left out, a sentence each.")
    )


class LayoutSchema(Schema):
    encoding = fields.String(required=True, allow_none=True, metadata=about("Null in a workbook."))
    sheet = fields.String(required=True, allow_none=True, metadata=about("Null in a CSV."))
    sheets = fields.List(fields.String(), required=True)
    columns = fields.List(fields.String(), required=True)
    name = fields.List(fields.String(), required=True, metadata=about("The columns used."))
    rating = fields.String(required=True, allow_none=True, metadata=about("The column used."))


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
        metadata=about("`entered`: the player is in this competition, or has left it."),
    )


class RosterPreviewSchema(WarningsSchema):
    layout = fields.Nested(LayoutSchema, required=True)
    rows = fields.List(fields.Nested(RosterRowSchema), required=True)


class ClaimCodeSchema(Schema):
    code = text(200, required=True)


class ClaimableSchema(Schema):
    name = fields.String(required=True, metadata=about("Of the account."))
    competition = fields.String(required=True, metadata=about("The one whose roster made it."))
    tournament = fields.String(required=True, allow_none=True)
    league = fields.String(required=True, allow_none=True)
    club = fields.String(required=True, allow_none=True)


class ReissueSchema(Schema):
    player = player_name(load_default=None, metadata=about("Default: every unclaimed account."))
    players = fields.List(
        player_name(),
        load_default=None,
        validate=validate.Length(max=200),
        metadata=about("Only those among these names that are unclaimed."),
    )


class TournamentWithClaimsSchema(ClaimsSchema, WarningsSchema, TournamentSchema):
    pass


class LeagueWithClaimsSchema(ClaimsSchema, WarningsSchema, LeagueSchema):
    pass


class ClubWithClaimsSchema(ClaimsSchema, WarningsSchema, ClubSchema):
    pass


def _roster(resource: Mountable, caller: str, id: str, query: Body) -> reading.Roster:
    # Checked before the file is read, which a stranger should not be able to make us do.
    with backend().connection() as connection:
        require_director(resource.streams.load(connection, id).state, caller)
    request.max_content_length = LARGEST_FILE
    return reading.read(uploaded_file(), reading.Choices(**query))


def uploaded_file() -> bytes:
    """The body; or the one file in it, if it came from a form or `curl -F`."""
    if request.mimetype == "multipart/form-data" and request.files:
        return bytes(next(iter(request.files.values())).read())
    return whole_body(request)


@route("POST /claim/preview", ClaimableSchema, body=ClaimCodeSchema)
def preview_claim(body: Body) -> Claimable:
    """See whose account a code would claim. It is a POST to keep the code out of addresses."""
    with backend().connection() as connection:
        return behind(connection, body["code"])


def _mount(
    resource: Mountable,
    with_claims: type[Schema],
    uploading: Uploading,
    view_of: Callable[[Connection, Any], Mapping[str, object]],
    **fixed: str,
) -> None:
    """`fixed` has the choices in reading the file that are not left to the caller."""
    taking_a_file = partial(
        resource.writing,
        route,
        also=_ROSTER_REFUSALS,
        limits=[HEAVY_WRITES],
        requestBody=_UPLOAD,
        query=RosterQuery,
    )

    @taking_a_file("POST /roster", answer=with_claims)
    def upload_competition_roster(caller: str, id: str, query: Body) -> dict[str, object]:
        """Enter everyone on a list, or nobody. A name without an account gets one.

        A club invites those who have an account, and reads no ratings.
        """
        roster = _roster(resource, caller, id, query | fixed)

        def enter(transaction: Transaction) -> dict[str, object]:
            upload = uploading(transaction, id, caller, roster.listings)
            claims = commands.issue_claims(transaction.begin(), upload.new_accounts, site())
            return {
                **view_of(transaction.begin(), upload.into),
                "claims": claims,
                "warnings": roster.warnings,
            }

        return backend().transact(enter)

    @taking_a_file("POST /roster/preview", answer=RosterPreviewSchema)
    def preview_competition_roster(caller: str, id: str, query: Body) -> dict[str, object]:
        """See what uploading this file would do. Nothing is stored."""
        roster = _roster(resource, caller, id, query | fixed)
        return {
            "rows": commands.preview(
                backend(), lambda t: uploading(t, id, caller, roster.listings)
            ),
            "warnings": roster.warnings,
            "layout": {
                **roster.layout,
                "name": roster.name_columns,
                "rating": roster.rating_column,
            },
        }

    @resource.writing(route, "POST /claims", ReissueSchema, answer=ClaimsSchema)
    def reissue_competition_claims(
        caller: str, id: str, body: Body
    ) -> dict[str, list[commands.Claim]]:
        """Get new links for accounts that nobody has claimed. The old links stop working."""
        claims = backend().transact(
            lambda t: commands.reissue_claims(
                t.begin(), resource.streams, id, caller, body["player"], site(), body["players"]
            )
        )
        return {"claims": claims}


def _mount_competition(resource: Resource[Any, Any], with_claims: type[Schema]) -> None:
    def upload(
        transaction: Transaction, id: str, director: str, listings: Sequence[reading.Listing]
    ) -> commands.Upload[Any]:
        return commands.upload(transaction, resource.kind, id, director, listings)

    _mount(resource, with_claims, upload, resource.view_of)


_mount_competition(TOURNAMENTS, TournamentWithClaimsSchema)
_mount_competition(LEAGUES, LeagueWithClaimsSchema)
# A club seeds nobody, so it reads no ratings.
_mount(CLUB_ROUTES, ClubWithClaimsSchema, club_rosters.upload, clubs.view_of, rating="")
