"""Taking a seat on the ladder, and the job that pairs those who are seated."""

from collections import Counter
from itertools import islice

from wyps._events import store
from wyps._events.connection import Connection, one
from wyps._services.core.backend import Transaction
from wyps._services.core.ids import new_id
from wyps._services.core.job_kinds import WHEN_IDLE, JobKind
from wyps._services.core.refusals import NotAllowed, StateConflict
from wyps._services.games import commands as games
from wyps._services.games import decide as game_rules
from wyps._services.games import queries as game_queries
from wyps._services.ladder import decide, queries, terms
from wyps._services.ladder.strengths import Contender
from wyps._services.players import queries as players
from wyps._services.players import sanctions
from wyps._services.players.names import is_house
from wyps._services.ratings import anchors

_LADDER = "ladder"
_HOUR = 3_600_000


def sit(transaction: Transaction, player: str, version: str) -> None:
    """A seat lapses unless it is renewed, so a bot that has gone is soon paired no more."""
    connection, settings = transaction.begin(), transaction.settings
    if not players.is_bot(connection, player):
        raise NotAllowed("the ladder is for accounts that are marked as bots")
    sanctions.require_none(connection, player, "cheating", "play on the ladder")
    if not (settings.ladder_games and settings.ladder_at_once):
        raise StateConflict("the operator has closed this server's ladder")
    connection.execute(
        "INSERT INTO ladder_seats (player, version, until, waiting_since)"
        " VALUES (%s, %s, %s, %s)"
        " ON CONFLICT (player) DO UPDATE SET version = excluded.version, until = excluded.until",
        (player, version, transaction.now + 1000 * terms.SEAT_SECONDS, transaction.now),
    )
    transaction.enqueue(JobKind.PAIR_LADDER, _LADDER, priority=WHEN_IDLE)


def leave(transaction: Transaction, player: str) -> None:
    transaction.begin().execute("UPDATE ladder_seats SET until = 0 WHERE player = %s", (player,))


def games_left(transaction: Transaction) -> int:
    """Of the operator's budget for any hour."""
    started = transaction.begin().execute(
        "SELECT count(*) FROM ladder_games WHERE created > %s", (transaction.now - _HOUR,)
    )
    return max(0, transaction.settings.ladder_games - int(one(started)[0]))


def pair(transaction: Transaction, stream: str) -> None:
    """Asked for by a seat and by the end of a game. Either way it does all that is due."""
    connection, settings, now = transaction.begin(), transaction.settings, transaction.now
    store.lock(connection, _LADDER)
    running = _note_results(connection)
    room = min(settings.ladder_at_once - len(running), games_left(transaction))
    rows = connection.execute(
        "SELECT player, version FROM ladder_seats WHERE until > %s ORDER BY waiting_since, player",
        (now,),
    )
    seated, busy = [Contender(*row) for row in rows], {p for seats in running for p in seats}
    waiting = [each for each in seated if each.player not in busy]
    if room <= 0 or not waiting:
        return
    house = {Contender(bot, ""): points for bot, points in anchors.POINTS.items()}
    results = queries.results(connection)
    ratings = house | {each: s.rating for each, s in queries.strengths(results).items()}
    playing = [each for each in seated if each.player in busy]
    pairs = decide.pairs(waiting, playing, list(house), ratings, _meetings(connection, waiting))
    for black, white in islice(pairs, room):
        _start(transaction, black, white)


def _note_results(connection: Connection) -> list[tuple[str, str]]:
    """Gives the players of the games that are still running."""
    rows = connection.execute("SELECT game, black, white FROM ladder_games WHERE NOT is_over")
    running = []
    for id, black, white in rows.fetchall():
        game = game_queries.current(connection, id)
        if not game.is_over:
            running.append((black, white))
            continue
        # As for ratings, a game counts only if both have moved.
        winner = game.winner if game.ply >= 2 else None
        connection.execute(
            "UPDATE ladder_games SET is_over = true, winner = %s WHERE game = %s", (winner, id)
        )
    return running


def _meetings(connection: Connection, contenders: list[Contender]) -> Counter[decide.Pair]:
    rows = connection.execute(
        "SELECT black, black_version, white, white_version, count(*) FROM ladder_games"
        " WHERE black = ANY(%(ids)s) OR white = ANY(%(ids)s) GROUP BY 1, 2, 3, 4",
        {"ids": [each.player for each in contenders]},
    )
    return Counter({(Contender(*row[:2]), Contender(*row[2:4])): row[4] for row in rows})


def _start(transaction: Transaction, black: Contender, white: Contender) -> None:
    """As a challenge that is accepted at once: a seat is consent."""
    id, connection = new_id(), transaction.begin()
    creator, other = (white, black) if is_house(black.player) else (black, white)
    created = game_rules.create(
        terms.VARIANT,
        terms.SIZE,
        black.player,
        white.player,
        rated=False,
        clock=terms.CLOCK,
        creator=creator.player,
        first_move_within=terms.FIRST_MOVE_WITHIN,
        ladder=True,
    )
    games.create(transaction, id, created)
    if not is_house(other.player):
        games.accept(transaction, id, other.player)
    connection.execute(
        "INSERT INTO ladder_games (game, created, black, black_version, white, white_version)"
        " VALUES (%s, %s, %s, %s, %s, %s)",
        (id, transaction.now, *black, *white),
    )
    connection.execute(
        "UPDATE ladder_seats SET waiting_since = %s WHERE player IN (%s, %s)",
        (transaction.now, black.player, white.player),
    )
