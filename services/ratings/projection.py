"""Ratings as they are shown."""

from collections.abc import Mapping, Sequence
from typing import Any

from wyps._engine.variants import VARIANTS
from wyps._events import store
from wyps._events.connection import Connection
from wyps._services.core.paging import Page, page_of, read_cursor
from wyps._services.core.projection import Document, Projection
from wyps._services.players import commands as players
from wyps._services.players.names import is_house
from wyps._services.ratings.decide import MILLION
from wyps._services.ratings.events import GameRated, Rating
from wyps._services.ratings.state import RATINGS, rating_id

PROVISIONAL_DEVIATION = 110


def describe(rating: Rating) -> Document:
    return {
        "rating": round(rating.rating / MILLION, 2),
        "deviation": round(rating.deviation / MILLION, 2),
        "games": rating.games,
        "provisional": rating.deviation > PROVISIONAL_DEVIATION * MILLION,
    }


PROJECTION = Projection(
    RATINGS,
    "ratings",
    lambda rating: describe(rating.current),
    lambda rating: {
        "player": rating.player,
        "variant": rating.variant,
        "rating": rating.current.rating,
        "games": rating.current.games,
        "provisional": describe(rating.current)["provisional"],
    },
)


def of_players(connection: Connection, ids: Sequence[str]) -> dict[str, dict[str, Document]]:
    """Each player's rating in every variant: the starting one where they have no game."""
    ratings = {player: dict.fromkeys(VARIANTS, describe(Rating())) for player in ids}
    rows = connection.execute(
        "SELECT player, variant, document FROM ratings WHERE player = ANY(%s)", (list(ids),)
    )
    for player, variant, document in rows:
        ratings[player][variant] = document
    return ratings


def leaderboard(connection: Connection, variant: str, query: Mapping[str, Any]) -> Page:
    after, shape = query.get("after"), tuple[int, str, int]
    rating, stream, above = read_cursor(after, shape) if after else (2**62, "", 0)
    rows = connection.execute(
        """
        SELECT player, document, rating, stream FROM ratings
        WHERE variant = %s AND games > 0 AND (%s OR NOT provisional) AND (rating, stream) < (%s, %s)
          AND (SELECT erased IS NULL FROM players WHERE id = player)
        ORDER BY rating DESC, stream DESC LIMIT %s + 1
        """,
        (variant, query["provisional"], rating, stream, query["limit"]),
    ).fetchall()
    names = players.names_of(connection, (row[0] for row in rows))
    return page_of(
        [
            (shown | {"rank": rank, "name": names[player], "house": is_house(player)}, *key, rank)
            for rank, (player, shown, *key) in enumerate(rows, above + 1)
        ],
        query["limit"],
    )


def history(connection: Connection, player: str, variant: str, query: Mapping[str, Any]) -> Page:
    """Each change, newest first. The stream is the history, so this reads the log."""
    (before,) = read_cursor(query["after"], tuple[int]) if "after" in query else (None,)
    stream = RATINGS.stream(rating_id(player, variant))
    events = store.latest(connection, stream, before, query["limit"] + 1)
    names = players.names_of(connection, (event.body["opponent"] for event in events))
    rows = []
    for event in events:
        fact = RATINGS.fact(event)
        result = ("won" if fact.won else "lost") if isinstance(fact, GameRated) else "annulled"
        change = {
            "time": event.time,
            "game": fact.game,
            "opponent": names[fact.opponent],
            "result": result,
            "change": round((fact.after.rating - fact.before.rating) / MILLION, 2),
        }
        rows.append((describe(fact.after) | change, event.version))
    return page_of(rows, query["limit"])
