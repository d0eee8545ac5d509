"""The route for a player's trophies."""

from typing import Any

from marshmallow import Schema, fields

from wyps._services.competitions.tournaments import queries
from wyps._services.competitions.tournaments.views import Trophy
from wyps._services.core.paging import Page
from wyps._services.web.http.context import backend, viewer
from wyps._services.web.http.fields import PageQuery, Time, about, page_schema
from wyps._services.web.http.routes import Routes

route = Routes("trophies", "The first three places of finished tournaments and divisions.")


class TrophySchema(Schema):
    tournament = fields.String(required=True)
    name = fields.String(required=True)
    championship = fields.String(allow_none=True, metadata=about("If it decided one."))
    championship_name = fields.String(allow_none=True)
    league = fields.String(required=True, allow_none=True)
    rank = fields.Integer(required=True)
    players = fields.Integer(required=True, metadata=about("How many took part."))
    of_teams = fields.Boolean(metadata=about("`rank` is their team's, and `players` counts teams."))
    created_at = Time(required=True, metadata=about("Of the tournament."))
    imported_by = fields.String(allow_none=True, metadata=about("Null if it was played here."))


@route("GET /players/<name>/trophies", page_schema(TrophySchema), query=PageQuery)
def list_trophies(name: str, query: dict[str, Any]) -> Page[Trophy]:
    """List the tournaments in which a player scored and came first, second or third.

    An unlisted one needs the token of someone who was in it.
    """
    asker = viewer()
    with backend().connection() as connection:
        return queries.trophies(connection, name, viewer=asker, **query)
