"""Reading the ladder: its standings, and the games behind a row."""

from collections import Counter
from functools import lru_cache
from typing import TypedDict

from wyps._events.connection import Connection
from wyps._services.core.paging import Page, PageFilter, page_of, read_cursor
from wyps._services.games import queries as games
from wyps._services.games.queries import GameView
from wyps._services.ladder.strengths import Contender, Strength, Wins, fit
from wyps._services.players import queries as players
from wyps._services.players import sanctions
from wyps._services.players.names import is_house
from wyps._services.ratings import anchors

# The fit takes time by the cube of this. Versions that played longest ago drop out.
MOST_VERSIONS, _MOST_VERSIONS_OF_A_BOT = 300, 20


class Standing(TypedDict):
    player: str
    version: str
    rating: int
    low: int
    high: int
    games: int


class Anchor(TypedDict):
    player: str
    rating: int


class Ladder(TypedDict):
    items: list[Standing]
    anchors: list[Anchor]


class LadderGameFilter(PageFilter, total=False):
    player: str
    version: str


def standings(connection: Connection) -> Ladder:
    found = results(connection)
    played: Counter[Contender] = Counter()
    for winner, loser, count in found:
        played.update({winner: count, loser: count})
    rated = sorted(strengths(found).items(), key=lambda row: -row[1].rating)
    names = players.names_of(connection, (each.player for each, _ in rated))
    return Ladder(
        items=[
            Standing(
                player=names[each.player],
                version=each.version,
                rating=rating,
                low=low,
                high=high,
                games=played[each],
            )
            for each, (rating, low, high) in rated
        ],
        anchors=[Anchor(player=bot, rating=r) for bot, r in reversed(anchors.POINTS.items())],
    )


def results(connection: Connection) -> tuple[Wins, ...]:
    return fitted_and_dropped(connection)[0]


def fitted_and_dropped(connection: Connection) -> tuple[tuple[Wins, ...], Counter[tuple[str, str]]]:
    """The results that are fitted, and each player's wins over another that have dropped out.

    Neither has the games of a bot that has a sanction for cheating.
    """
    cheats = (sanctions.in_force_sql(seat, "cheating") for seat in ("black", "white"))
    rows = connection.execute(
        "SELECT black, black_version, white, white_version, winner, count(*) FROM ladder_games"
        f" WHERE winner IS NOT NULL AND NOT ({' OR '.join(cheats)})"
        " GROUP BY 1, 2, 3, 4, 5 ORDER BY max(created) DESC, 1, 2, 3, 4, 5"
    )
    found = []
    for row in rows:
        black, white = Contender(*row[:2]), Contender(*row[2:4])
        found.append(
            Wins(black, white, row[5]) if row[4] == "black" else Wins(white, black, row[5])
        )
    kept = _latest([each for wins in found for each in wins[:2]])
    dropped: Counter[tuple[str, str]] = Counter()
    for winner, loser, count in found:
        if not kept.issuperset((winner, loser)):
            dropped[winner.player, loser.player] += count
    return tuple(wins for wins in found if kept.issuperset(wins[:2])), dropped


def _latest(newest_first: list[Contender]) -> set[Contender]:
    kept: set[Contender] = set()
    versions: Counter[str] = Counter()
    for each in dict.fromkeys(newest_first):
        versions[each.player] += 1
        has_room = len(kept) < MOST_VERSIONS and versions[each.player] <= _MOST_VERSIONS_OF_A_BOT
        if has_room or is_house(each.player):
            kept.add(each)
    return kept


@lru_cache(maxsize=1)
def strengths(results: tuple[Wins, ...]) -> dict[Contender, Strength]:
    return fit(results, anchors.POINTS)


def games_of(connection: Connection, filter: LadderGameFilter) -> Page[GameView]:
    """Newest first."""
    time, id = read_cursor(filter["after"], tuple[int, str]) if "after" in filter else (2**62, "")
    seats = " OR ".join(
        f"({seat} = coalesce(%(player)s, {seat})"
        f" AND {seat}_version = coalesce(%(version)s, {seat}_version))"
        for seat in ("black", "white")
    )
    rows = connection.execute(
        f"SELECT game, created, game FROM ladder_games WHERE ({seats})"
        " AND (created, game) < (%(time)s, %(id)s)"
        " ORDER BY created DESC, game DESC LIMIT %(limit)s + 1",
        {"player": None, "version": None, "time": time, "id": id}
        | players.with_ids(connection, filter, "player"),
    )
    page = page_of(rows.fetchall(), filter["limit"])
    return Page(games.read_each(connection, page.items), page.next)
