"""The route for a player's trophies. They are read from the tables, so they follow a ruling."""

from typing import Any

from marshmallow import Schema, fields

from wyps._services.competitions.tournaments.projection import PROJECTION
from wyps._services.core import texts
from wyps._services.core.paging import Page, newest_first
from wyps._services.players import queries as players
from wyps._services.web.http.context import backend
from wyps._services.web.http.fields import PageQuery, Time, about, page_schema
from wyps._services.web.http.routes import Routes

route = Routes("trophies", "The first three places of finished tournaments and divisions.")

_ON_THE_PODIUM = {"player": "status = 'finished' AND podium(document) @> ARRAY[%(player)s]"}
_WITH_RANK = """json_build_object('summary', summary, 'rank', (
    SELECT standing -> 'rank' FROM json_array_elements(document -> 'standings') AS standing
    WHERE standing ->> 'player' = %(player)s
))"""


class TrophySchema(Schema):
    tournament = fields.String(required=True)
    name = fields.String(required=True)
    league = fields.String(required=True, allow_none=True)
    rank = fields.Integer(required=True)
    players = fields.Integer(required=True, metadata=about("How many were in it at the end."))
    created_at = Time(required=True, metadata=about("Of the tournament."))


@route("GET /players/<name>/trophies", page_schema(TrophySchema), query=PageQuery)
def list_trophies(name: str, query: dict[str, Any]) -> Page:
    """List the tournaments in which a player scored and came first, second or third."""
    with backend().connection() as connection:
        query = query | {"player": players.id_of(connection, name)}
        page = newest_first(connection, PROJECTION.table, _ON_THE_PODIUM, query, _WITH_RANK)
        titles = texts.read(connection, (row["summary"]["name"] for row in page.items))
    trophies = [
        event | {"tournament": event["id"], "name": titles.get(event["name"], ""), "rank": rank}
        for event, rank in ((row["summary"], row["rank"]) for row in page.items)
    ]
    return Page(trophies, page.next)
