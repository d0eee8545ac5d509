"""The one route that only an arena has."""

from functools import partial
from typing import Any

from marshmallow import Schema, fields

from wyps._services.competitions.tournaments import commands
from wyps._services.competitions.tournaments.arena import decide, views
from wyps._services.players import queries as players
from wyps._services.web.api.competitions import TOURNAMENTS, Body
from wyps._services.web.http.context import backend
from wyps._services.web.http.fields import Flag, about
from wyps._services.web.http.routes import Routes
from wyps._services.web.schemas.tournaments import OnBehalfSchema, presence

route = Routes("arenas", "Pausing in an arena. All else is as in any tournament.")


class SitOutSchema(OnBehalfSchema):
    paused = Flag(load_default=True, metadata=about("False takes it back, as joining does."))


class PresenceSchema(Schema):
    presence = presence()
    version = fields.Integer(required=True, metadata=about("The tournament's."))


@TOURNAMENTS.writing(route, "POST /sit-out", SitOutSchema, answer=PresenceSchema)
def sit_out(caller: str, id: str, body: Body) -> dict[str, Any]:
    """Pause in an arena: you are not paired until you are back. A running game goes on and counts.

    The answer is not the whole tournament, which may hold thousands of games.
    """
    name, pause = body.get("player"), partial(decide.pause, paused=body["paused"])
    after = backend().transact(
        lambda t: commands.for_self_or_as_director(t, id, caller, name, body.get("reason"), pause)
    )
    with backend().connection() as connection:
        player = players.named_in(connection, name) or caller
    return {"presence": views.presence(after.state, player), "version": after.head.version}
