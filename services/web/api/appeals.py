"""Routes for appealing against a director."""

from marshmallow import Schema, ValidationError, fields, validates_schema

from wyps._services.competitions.acts import Describe
from wyps._services.competitions.competition import Fact, State
from wyps._services.competitions.leagues import log as league_log
from wyps._services.competitions.tournaments import log as tournament_log
from wyps._services.moderation import appeals
from wyps._services.web.api.competitions import LEAGUES, TOURNAMENTS, Body, Resource
from wyps._services.web.http.context import backend
from wyps._services.web.http.fields import about, text, whole_number
from wyps._services.web.http.routes import Routes
from wyps._services.web.limits.declared import HEAVY_WRITES

route = Routes("appeals", "Asking the moderators to look at what a director did.")


class NewAppealSchema(Schema):
    reason = text(1000, required=True, metadata=about("Only the moderators read it."))
    version = whole_number(1, 2**31 - 1, metadata=about("Of the act, as the log gives it."))
    game = text(64, metadata=about("In place of `version`: the latest act on this game."))

    @validates_schema
    def names_an_act(self, given: Body, **_: object) -> None:
        if not given.keys() & {"version", "game"}:
            raise ValidationError("name the act by its version in the log, or a game", "version")


class AppealSchema(Schema):
    id = fields.Integer(required=True, metadata=about("Of the report that it has become."))


def _mount(resource: Resource[State, Fact], describe: Describe[State, Fact]) -> None:
    streams = resource.kind.streams

    @resource.writing(
        route,
        "POST /appeals",
        NewAppealSchema,
        answer=AppealSchema,
        status=201,
        limits=[HEAVY_WRITES],
    )
    def appeal_in_competition(caller: str, id: str, body: Body) -> dict[str, int]:
        """Appeal against an act in the log, as one of the players. The answer comes to your inbox.

        Appealing again while that is open changes only the reason.
        """
        filed = backend().transact(
            lambda transaction: appeals.appeal(transaction, streams, describe, id, caller, **body)
        )
        return {"id": filed}


_mount(TOURNAMENTS, tournament_log.entry)
_mount(LEAGUES, league_log.entry)
