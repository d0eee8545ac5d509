"""Routes for rating histories and leaderboards."""

from typing import Any

from engine.errors import either
from engine.variants import VARIANTS
from services.core.paging import Page
from services.core.refusals import NotFound
from services.http.context import backend
from services.http.fields import PageQuery, page_schema
from services.http.routes import Routes
from services.players import commands as players
from services.ratings import projection, schemas

route = Routes("ratings", "Glicko-2, for each variant.")


def _known(variant: str) -> str:
    if variant not in VARIANTS:
        raise NotFound(f"the variant must be {either(VARIANTS)}")
    return variant


@route(
    "GET /players/<name>/ratings/<variant>",
    page_schema(schemas.RatingChangeSchema),
    query=PageQuery,
)
def get_rating_history(name: str, variant: str, query: dict[str, Any]) -> Page:
    """List the changes of a rating, newest first, each with its game."""
    with backend().connection() as connection:
        player = players.id_of(connection, name)
        return projection.history(connection, player, _known(variant), query)


@route(
    "GET /leaderboards/<variant>", page_schema(schemas.LeaderSchema), query=schemas.LeaderboardQuery
)
def get_leaderboard(variant: str, query: dict[str, Any]) -> Page:
    """List players by rating, the strongest first."""
    with backend().connection() as connection:
        return projection.leaderboard(connection, _known(variant), query)
