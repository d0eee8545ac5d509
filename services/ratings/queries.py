"""Reading ratings: a player's, their history, and the leaderboards."""

from collections.abc import Sequence
from typing import Literal, NotRequired, TypedDict

from wyps._engine.board import COLOURS, opponent
from wyps._engine.errors import either
from wyps._engine.variants import VARIANTS
from wyps._events import search, store
from wyps._events.connection import Connection, now
from wyps._events.event import Event
from wyps._services.core.paging import Page, PageFilter, page_of, read_cursor
from wyps._services.core.refusals import NotFound
from wyps._services.games import queries as games
from wyps._services.players import queries as players
from wyps._services.players import sanctions
from wyps._services.players.names import HOUSE_PREFIX, is_house
from wyps._services.ratings import anchors
from wyps._services.ratings.decide import MILLION, anchor, counts
from wyps._services.ratings.events import GameRated, Rating
from wyps._services.ratings.projection import (
    PROJECTION,
    RatingView,
    as_of,
    describe,
    provisional_sql,
)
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
    kind: NotRequired[Literal["people", "bots"]]


def points_of(connection: Connection, player: str, variant: str) -> int:
    """From the log, not the projection, because events will be decided on it."""
    if player in anchors.POINTS:
        return anchors.POINTS[player]
    found = RATINGS.find(connection, rating_id(player, variant))
    return round((found.state.current if found else Rating()).rating / MILLION)


def of_players(connection: Connection, ids: Sequence[str]) -> dict[str, dict[str, RatingView]]:
    """Each player's rating in every variant: the starting one where they have no game."""
    ratings = {
        player: dict.fromkeys(VARIANTS, describe(anchor(player) or Rating())) for player in ids
    }
    rows = connection.execute(
        f"SELECT player, variant, {PROJECTION.served_sql()}, now_ms() FROM ratings"
        " WHERE player = ANY(%s)",
        ([player for player in ids if not anchor(player)],),
    ).fetchall()
    documents = PROJECTION.in_shape(connection, [row[2] for row in rows])
    for (player, variant, _, time), document in zip(rows, documents, strict=True):
        ratings[player][variant] = as_of(document, time)
    return ratings


def leaderboard(
    connection: Connection, variant: str, filter: LeaderFilter, among: list[str] | None = None
) -> Page[Leader]:
    """Of everyone, or only `among` these players."""
    require_known(variant)
    after, shape = filter.get("after"), tuple[int, str, int]
    rating, stream, above = read_cursor(after, shape) if after else (2**62, "", 0)
    kind, time = filter.get("kind"), now(connection)
    rows = connection.execute(
        f"""
        SELECT player, {PROJECTION.served_sql()}, rating, stream FROM ratings
        WHERE variant = %(variant)s AND games > 0 AND (rating, stream) < (%(rating)s, %(stream)s)
          AND (%(provisional)s OR NOT {provisional_sql("%(now)s")})
          AND NOT starts_with(player, %(house)s) AND {players.is_present_sql("player")}
          AND NOT {sanctions.in_force_sql("ratings.player", "cheating")}
          AND (%(bots)s::boolean IS NULL OR {players.is_bot_sql("player")} = %(bots)s)
          {"" if among is None else "AND player = ANY(%(among)s)"}
        ORDER BY rating DESC, stream DESC LIMIT %(limit)s + 1
        """,
        {
            **filter,
            "variant": variant,
            "rating": rating,
            "stream": stream,
            "now": time,
            "among": among,
            "house": HOUSE_PREFIX,
            "bots": kind and kind == "bots",
        },
    ).fetchall()
    documents = PROJECTION.in_shape(connection, [row[1] for row in rows])
    listed = [
        (points, name, player, as_of(document, time))
        for (player, _, points, name), document in zip(rows, documents, strict=True)
    ]
    for bot in _house_bots_listed(connection, variant, kind) if among is None else ():
        key = anchors.POINTS[bot] * MILLION, RATINGS.stream(rating_id(bot, variant))
        if key < (rating, stream):
            listed.append((*key, bot, describe(anchor(bot) or Rating())))
    listed = sorted(listed, reverse=True)[: filter["limit"] + 1]
    names = players.names_of(connection, (row[2] for row in listed))

    def leader(shown: RatingView, player: str, rank: int) -> Leader:
        return {**shown, "rank": rank, "name": names[player], "house": is_house(player)}

    return page_of(
        [
            (leader(shown, player, rank), points, name, rank)
            for rank, (points, name, player, shown) in enumerate(listed, above + 1)
        ],
        filter["limit"],
    )


def _house_bots_listed(connection: Connection, variant: str, kind: str | None) -> list[str]:
    """Among everyone, as anyone else: once they have played a rated game."""
    if kind is None:
        return games.with_a_rated_game(connection, list(anchors.POINTS), variant)
    return list(anchors.POINTS) if kind == "bots" else []


def stamp_sql(among: str) -> str:
    """Lent to the live pages: it changes with the rating of any player in this SQL array."""
    return f"(SELECT sum(ratings.version) FROM ratings WHERE player = ANY({among}))"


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
    if not (counts(game) and game.winner) or (is_house(game.black) and is_house(game.white)):
        return {"status": "none", "black": None, "white": None}
    events = search.by_field(connection, RATINGS.name, "game", [game.id])[game.id]
    # After a ruling a player has several, and the last one counts.
    latest = dict(zip((e.stream for e in events), _changes(connection, events), strict=True))
    sides = {}
    for colour in COLOURS:
        player, other = game.player(colour) or "", game.player(opponent(colour)) or ""
        result: Literal["won", "lost"] = "won" if colour == game.winner else "lost"
        change = latest.get(RATINGS.stream(rating_id(player, game.terms.variant)))
        if change and change["result"] == result:
            sides[colour] = change
        elif fixed := anchor(player):
            sides[colour] = {
                **describe(fixed),
                "time": game.ended_at or 0,
                "game": game.id,
                "opponent": players.name_of(connection, other),
                "result": result,
                "change": 0.0,
            }
    if len(sides) == len(COLOURS):
        return {"status": "done", "black": sides["black"], "white": sides["white"]}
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
