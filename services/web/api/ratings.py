"""Routes for rating histories and leaderboards."""

from typing import Any

from wyps._engine.errors import either
from wyps._engine.variants import VARIANTS
from wyps._services.core.paging import Page
from wyps._services.core.refusals import NotFound
from wyps._services.players import commands as players
from wyps._services.ratings import projection
from wyps._services.web.http.context import backend
from wyps._services.web.http.fields import PageQuery, page_schema
from wyps._services.web.http.routes import Routes
from wyps._services.web.schemas import ratings as schemas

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
