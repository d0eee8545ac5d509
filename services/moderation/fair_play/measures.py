"""The measures that are kept of a player's moves, a row for each game."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
from psycopg.types.json import Json

from wyps._engine.fair_play.measure import VERSION, Measure
from wyps._events.connection import Connection
from wyps._services.core.backend import Transaction
from wyps._services.core.bot_capacity import REVIEW_PRIORITY, require_room_for_a_review
from wyps._services.core.job_kinds import JobKind

# Lent to the live pages. A stamp is public, so it does not say whose moves are being measured.
STAMP_SQL = """left(md5(concat(
    (SELECT max(measured) FROM move_measures), '/',
    (SELECT count(*) FROM move_measures WHERE measured IS NULL)
)), 12)"""


@dataclass(frozen=True)
class MeasuredMove:
    # The number of moves made in the game, this one included.
    ply: int
    measure: Measure


def ask_for(transaction: Transaction, player: str, games: Sequence[str]) -> None:
    """Those that have not been measured, or not in the way that the calibration expects."""
    connection = transaction.begin()
    # Asking again would wait for the rows that a worker is writing.
    new = sorted(set(games).difference(waiting(connection, player)))
    asked = connection.execute(
        """
        INSERT INTO move_measures (player, game, version)
        SELECT %(player)s, unnest(%(games)s::text[]), %(version)s
        ON CONFLICT (player, game) DO UPDATE
        SET version = %(version)s, measured = NULL, moves = DEFAULT
        WHERE move_measures.version <> %(version)s
        """,
        {"player": player, "games": new, "version": VERSION},
    )
    if asked.rowcount:
        require_room_for_a_review(connection)
        call_worker(transaction, player)


def call_worker(transaction: Transaction, player: str) -> None:
    transaction.enqueue(JobKind.MEASURE_MOVES, player, priority=REVIEW_PRIORITY)


def waiting(connection: Connection, player: str) -> dict[str, list[MeasuredMove]]:
    """By game, the moves that have been measured so far."""
    return _moves(connection, player, "measured IS NULL ORDER BY game")


def read(
    connection: Connection, player: str, games: Sequence[str]
) -> dict[str, list[MeasuredMove]]:
    """Those of these games that are done."""
    return _moves(connection, player, "measured IS NOT NULL AND game = ANY(%s)", list(games))


def _moves(
    connection: Connection, player: str, condition: str, *values: object
) -> dict[str, list[MeasuredMove]]:
    rows = connection.execute(
        f"SELECT game, moves FROM move_measures WHERE player = %s AND version = %s AND {condition}",
        (player, VERSION, *values),
    )
    return {game: msgspec.convert(moves, list[MeasuredMove]) for game, moves in rows}


def keep(
    connection: Connection, player: str, game: str, moves: Sequence[MeasuredMove], is_done: bool
) -> None:
    """It adds no row, so a player who has been erased meanwhile gets none."""
    connection.execute(
        "UPDATE move_measures SET moves = %s, measured = CASE WHEN %s THEN now_ms() END"
        " WHERE player = %s AND game = %s",
        (Json(moves, msgspec.json.encode), is_done, player, game),
    )
