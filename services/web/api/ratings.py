"""Routes for rating histories and leaderboards."""

from wyps._services.core.paging import Page, PageFilter
from wyps._services.players import queries as players
from wyps._services.ratings import queries
from wyps._services.web.http.context import backend
from wyps._services.web.http.fields import PageQuery, page_schema
from wyps._services.web.http.routes import Routes
from wyps._services.web.schemas import ratings as schemas

route = Routes("ratings", "Glicko-2, for each variant.")


@route(
    "GET /players/<name>/ratings/<variant>",
    page_schema(schemas.RatingChangeSchema),
    query=PageQuery,
)
def get_rating_history(name: str, variant: str, query: PageFilter) -> Page[queries.RatingChange]:
    """List the changes of a rating, newest first, each with its game."""
    with backend().connection() as connection:
        player = players.id_of(connection, name)
        return queries.history(connection, player, variant, query)


@route(
    "GET /leaderboards/<variant>", page_schema(schemas.LeaderSchema), query=schemas.LeaderboardQuery
)
def get_leaderboard(variant: str, query: queries.LeaderFilter) -> Page[queries.Leader]:
    """List players by rating, the strongest first."""
    with backend().connection() as connection:
        return queries.leaderboard(connection, variant, query)


@route("GET /games/<id>/ratings", schemas.GameRatingsSchema)
def get_game_ratings(id: str) -> queries.GameRatings:
    """Read what a game did to its players' ratings.

    The status is `none` while the game runs or if it does not count, and `pending` for a moment
    after its end.
    """
    with backend().connection() as connection:
        return queries.of_game(connection, id)
