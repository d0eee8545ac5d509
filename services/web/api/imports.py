"""Routes for importing a tournament that was played elsewhere."""

from functools import partial
from typing import Any, get_args

from flask import request
from marshmallow import Schema, fields, validate

from wyps._engine.variants import VARIANTS
from wyps._services.competitions import consent
from wyps._services.competitions.imports import commands, reading
from wyps._services.competitions.imports.past import MOST_PLAYERS, DateOrder
from wyps._services.competitions.rosters.commands import issue_claims
from wyps._services.competitions.tournaments import queries
from wyps._services.competitions.tournaments.events import Format
from wyps._services.competitions.tournaments.formats.catalogue import FORMATS
from wyps._services.core.backend import Transaction
from wyps._services.core.tables.sheets import LARGEST_FILE
from wyps._services.web.api.competitions import Body
from wyps._services.web.api.rosters import LayoutSchema, TournamentWithClaimsSchema, uploaded_file
from wyps._services.web.http.context import backend, site
from wyps._services.web.http.fields import SIZES, Time, about, one_of, text
from wyps._services.web.http.routes import Routes
from wyps._services.web.limits.declared import HEAVY_WRITES
from wyps._services.web.schemas.competitions import StandingSchema

route = Routes("imports", "Finished tournaments, from TRF, CSV or xlsx.")

_SHORT = validate.Length(max=200)


class ImportQuery(Schema):
    variant = one_of(VARIANTS, required=True)
    size = fields.Integer(required=True, validate=validate.OneOf(SIZES))
    name = text(commands.LONGEST_TITLE, metadata=about("Default: the title in a TRF."))
    date = fields.Date(metadata=about("Its first day, for a file that does not say."))
    format = one_of(
        [name for name, rules in FORMATS.items() if not rules.own_pace],
        metadata=about("Default: as the file or its games show."),
    )
    match = fields.List(
        fields.String(validate=_SHORT),
        validate=validate.Length(max=MOST_PLAYERS),
        metadata=about("`3:Pat Doyle` gives the preview's player 3 that account, new or not."),
    )
    first_name_first = fields.Boolean(metadata=about("Make `Doyle, Pat` the account `Pat Doyle`."))
    date_order = one_of(get_args(DateOrder), metadata=about("Of dates such as 03/04/2025."))
    encoding = fields.String(validate=validate.Length(max=40))
    sheet = fields.String(validate=_SHORT)


class MatchedNameSchema(Schema):
    number = fields.Integer(required=True, metadata=about("For `match`."))
    name = fields.String(required=True, metadata=about("As the file has it."))
    player = fields.String(required=True, metadata=about("The account's name."))
    account = one_of(("existing", "new"), required=True)
    similar = fields.List(fields.String(), required=True, metadata=about("Other accounts."))


class ResultsLayoutSchema(LayoutSchema):
    class Meta:
        exclude = ("name", "rating")


class ImportPreviewSchema(Schema):
    name = fields.String(required=True)
    format = one_of(get_args(Format), required=True)
    starts_at = Time(required=True, allow_none=True)
    last_day = Time(required=True, allow_none=True)
    rounds = fields.Integer(required=True)
    games = fields.Integer(required=True)
    players = fields.List(fields.Nested(MatchedNameSchema), required=True)
    standings = fields.List(fields.Nested(StandingSchema), required=True)
    layout = fields.Nested(ResultsLayoutSchema, required=True)
    warnings = fields.List(fields.String(), required=True)
    imported_as = fields.String(
        required=True, allow_none=True, metadata=about("The tournament that it has made already.")
    )


_taking_a_file = partial(
    route,
    query=ImportQuery,
    signed_in=True,
    limits=[HEAVY_WRITES],
    requestBody={
        "required": True,
        "description": "TRF; or CSV or xlsx with a row for each game, or an exported cross table.",
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    },
)
_REFUSALS = {
    413: "The file is too large.",
    422: "A row is bad or a draw, and `detail` names it; or `setting` would settle a doubt.",
}


def _asked(caller: str, query: dict[str, Any]) -> commands.Request:
    # Here, since the operator's own `wyps import` is not limited.
    with backend().connection() as connection:
        consent.require_may_organise(connection, backend().settings, caller)
        consent.require_may_use_rosters(connection, backend().settings, caller)
    request.max_content_length = LARGEST_FILE
    return reading.request_for(uploaded_file(), caller, **query)


@_taking_a_file(
    "POST /tournaments/import",
    TournamentWithClaimsSchema,
    status=201,
    also={200: "These results were imported before. Nothing is added.", **_REFUSALS},
)
def import_tournament(caller: str, query: Body) -> tuple[dict[str, object], int]:
    """Import a finished tournament. It changes no rating. A name without an account gets one."""
    asked = _asked(caller, query)

    def store(transaction: Transaction) -> tuple[dict[str, object], int]:
        outcome, connection = commands.import_results(transaction, asked), transaction.begin()
        return {
            **queries.view_of(connection, outcome.tournament),
            "claims": issue_claims(connection, outcome.new_accounts, site()),
            "warnings": outcome.warnings,
        }, 201 if outcome.is_new else 200

    return backend().transact(store)


@_taking_a_file("POST /tournaments/import/preview", ImportPreviewSchema, also=_REFUSALS)
def preview_import(caller: str, query: Body) -> commands.Preview:
    """See the table that this file gives, and whose accounts its names are. Nothing is stored."""
    asked = _asked(caller, query)
    with backend().connection() as connection:
        return commands.preview(connection, asked)
