"""Reading ratings: a player's, their history, and the leaderboards."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from wyps._engine.errors import either
from wyps._engine.variants import VARIANTS
from wyps._events import search, store
from wyps._events.connection import Connection
from wyps._events.event import Event
from wyps._services.core.paging import Page, PageFilter, page_of, read_cursor
from wyps._services.core.refusals import NotFound
from wyps._services.games import queries as games
from wyps._services.players import queries as players
from wyps._services.players.names import is_house
from wyps._services.ratings.decide import MILLION, counts
from wyps._services.ratings.events import GameRated, Rating
from wyps._services.ratings.projection import PROJECTION, RatingView, describe
from wyps._services.ratings.state import RATINGS, rating_id


class Leader(RatingView):
    rank: int
    name: str
    house: bool


class RatingChange(RatingView):
    time: int
    game: str
    opponent: str
    result: Literal["won", "lost", "annulled"]
    change: float


class GameRatings(TypedDict):
    status: Literal["none", "pending", "done"]
    black: RatingChange | None
    white: RatingChange | None


class LeaderFilter(PageFilter):
    provisional: bool


def points_of(connection: Connection, player: str, variant: str) -> int:
    """From the log, not the projection, because events will be decided on it."""
    found = RATINGS.find(connection, rating_id(player, variant))
    return round((found.state.current if found else Rating()).rating / MILLION)


def of_players(connection: Connection, ids: Sequence[str]) -> dict[str, dict[str, RatingView]]:
    """Each player's rating in every variant: the starting one where they have no game."""
    ratings = {player: dict.fromkeys(VARIANTS, describe(Rating())) for player in ids}
    rows = connection.execute(
        f"SELECT player, variant, {PROJECTION.served_sql()} FROM ratings WHERE player = ANY(%s)",
        (list(ids),),
    ).fetchall()
    documents = PROJECTION.in_shape(connection, [row[2] for row in rows])
    for (player, variant, _), document in zip(rows, documents, strict=True):
        ratings[player][variant] = document
    return ratings


def leaderboard(connection: Connection, variant: str, filter: LeaderFilter) -> Page[Leader]:
    require_known(variant)
    after, shape = filter.get("after"), tuple[int, str, int]
    rating, stream, above = read_cursor(after, shape) if after else (2**62, "", 0)
    rows = connection.execute(
        f"""
        SELECT player, {PROJECTION.served_sql()}, rating, stream FROM ratings
        WHERE variant = %s AND games > 0 AND (%s OR NOT provisional) AND (rating, stream) < (%s, %s)
          AND {players.is_present_sql("player")}
        ORDER BY rating DESC, stream DESC LIMIT %s + 1
        """,
        (variant, filter["provisional"], rating, stream, filter["limit"]),
    ).fetchall()
    names = players.names_of(connection, (row[0] for row in rows))
    documents = PROJECTION.in_shape(connection, [row[1] for row in rows])

    def leader(shown: RatingView, player: str, rank: int) -> Leader:
        return {**shown, "rank": rank, "name": names[player], "house": is_house(player)}

    return page_of(
        [
            (leader(shown, player, rank), *key, rank)
            for rank, (shown, (player, _, *key)) in enumerate(
                zip(documents, rows, strict=True), above + 1
            )
        ],
        filter["limit"],
    )


def history(
    connection: Connection, player: str, variant: str, filter: PageFilter
) -> Page[RatingChange]:
    """Each change, newest first. The stream is the history, so this reads the log."""
    require_known(variant)
    (before,) = read_cursor(filter["after"], tuple[int]) if "after" in filter else (None,)
    stream = RATINGS.stream(rating_id(player, variant))
    events = store.latest(connection, stream, before, filter["limit"] + 1)
    rows = zip(_changes(connection, events), (event.version for event in events), strict=True)
    return page_of(list(rows), filter["limit"])


def of_game(connection: Connection, id: str) -> GameRatings:
    """What a game did to each player's rating. A worker rates it a moment after its end."""
    game = games.current(connection, id)
    if not (counts(game) and game.winner):
        return {"status": "none", "black": None, "white": None}
    events = search.by_field(connection, RATINGS.name, "game", [game.id])[game.id]
    # After a ruling a player has several, and the last one counts.
    latest = dict(zip((e.stream for e in events), _changes(connection, events), strict=True))
    black, white = (
        latest.get(RATINGS.stream(rating_id(player or "", game.terms.variant)))
        for player in (game.black, game.white)
    )
    if black and black["result"] == ("won" if game.winner == "black" else "lost"):
        return {"status": "done", "black": black, "white": white}
    return {"status": "pending", "black": None, "white": None}


def _changes(connection: Connection, events: Sequence[Event]) -> list[RatingChange]:
    names = players.names_of(connection, (event.body["opponent"] for event in events))
    changes = []
    for event in events:
        fact = RATINGS.fact(event)
        change: RatingChange = {
            **describe(fact.after),
            "time": event.time,
            "game": fact.game,
            "opponent": names[fact.opponent],
            "result": "annulled",
            "change": round((fact.after.rating - fact.before.rating) / MILLION, 2),
        }
        if isinstance(fact, GameRated):
            change["result"] = "won" if fact.won else "lost"
        changes.append(change)
    return changes


def require_known(variant: str) -> None:
    if variant not in VARIANTS:
        raise NotFound(f"the variant must be {either(VARIANTS)}")
