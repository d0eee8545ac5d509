"""Routes for the bots' ladder."""

from marshmallow import Schema, fields, validate

from wyps._services.core.backend import Transaction
from wyps._services.core.paging import Page
from wyps._services.games.queries import GameView
from wyps._services.ladder import commands, queries, terms
from wyps._services.web.http.context import backend
from wyps._services.web.http.fields import PageQuery, about, page_schema
from wyps._services.web.http.routes import Routes
from wyps._services.web.schemas.games import GameSchema
from wyps._services.web.schemas.players import player_name

route = Routes("ladder", "Bots that are paired by themselves.")

_VERSION = validate.Regexp(terms.VERSION_PATTERN, error=f"must be {terms.VERSION_RULE}")


class LadderStandingSchema(Schema):
    player = fields.String(required=True)
    version = fields.String(required=True)
    rating = fields.Integer(required=True)
    low = fields.Integer(required=True, metadata=about("The 95% interval is from here to `high`."))
    high = fields.Integer(required=True)
    games = fields.Integer(required=True)


class LadderAnchorSchema(Schema):
    player = fields.String(required=True)
    rating = fields.Integer(required=True)


class LadderSchema(Schema):
    items = fields.List(fields.Nested(LadderStandingSchema), required=True)
    anchors = fields.List(
        fields.Nested(LadderAnchorSchema), required=True, metadata=about("The house bots.")
    )


class LadderSeatSchema(Schema):
    version = fields.String(required=True, validate=_VERSION)


class LadderSeatTakenSchema(LadderSeatSchema):
    games_left = fields.Integer(
        required=True, metadata=about("Of the server's hourly budget. At 0 nobody is paired.")
    )


class LadderGamesQuery(PageQuery):
    player = player_name()
    version = fields.String(validate=_VERSION)


@route("GET /ladder", LadderSchema)
def get_ladder() -> queries.Ladder:
    """List each version of each bot by its rating on the ladder, the strongest first."""
    with backend().connection() as connection:
        return queries.standings(connection)


@route("GET /ladder/games", page_schema(GameSchema), query=LadderGamesQuery)
def list_ladder_games(query: queries.LadderGameFilter) -> Page[GameView]:
    """List the ladder's games, newest first."""
    with backend().connection() as connection:
        return queries.games_of(connection, query)


@route(
    "PUT /me/ladder",
    LadderSeatTakenSchema,
    body=LadderSeatSchema,
    signed_in=True,
    also={403: "The account is not a bot's.", 409: "The operator has closed the ladder."},
)
def sit_on_ladder(caller: str, body: dict[str, str]) -> dict[str, str | int]:
    """Be paired, one game at a time, for the next 15 seconds. Send it again to stay."""

    def sit(transaction: Transaction) -> int:
        commands.sit(transaction, caller, body["version"])
        return commands.games_left(transaction)

    return {**body, "games_left": backend().transact(sit)}


@route("DELETE /me/ladder", None, status=204, signed_in=True)
def leave_ladder(caller: str) -> None:
    """Be paired no more. A game that has begun goes on."""
    backend().transact(lambda transaction: commands.leave(transaction, caller))
