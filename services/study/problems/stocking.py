"""A bot worker keeps up the stock, a game at a time, when it has nothing else to do."""

import gzip
import os
import secrets
from importlib.resources import files

import msgspec

from wyps._engine.position import state_of
from wyps._engine.problems import lines, mining
from wyps._engine.problems.problem import GOALS, Problem
from wyps._events.connection import Connection, one
from wyps._services.bots.preemption import Preemption
from wyps._services.core.backend import Transaction
from wyps._services.core.job_kinds import WHEN_IDLE, JobKind
from wyps._services.core.refusals import CannotRun
from wyps._services.games import queries as games
from wyps._services.study.problems import stock

_STOCK = "stock"
_USUAL_PAUSE_SECONDS = 60
# Self-play stops when this many have never been the problem of the day.
_UNUSED_WANTED = 365
_MOST_KEPT = 10_000
_LARGEST_SIZE = 10


class _MakeWay(Exception):
    pass


def begin(transaction: Transaction) -> None:
    """A new server has problems at once: those that were mined for the release."""
    connection = transaction.begin()
    if not one(connection.execute("SELECT EXISTS (SELECT FROM problems)"))[0]:
        packed = (files(__package__) / "data" / "first-stock.jsonl.gz").read_bytes()
        for line in gzip.decompress(packed).splitlines():
            stock.add(connection, msgspec.json.decode(line, type=Problem))
    _come_back(transaction)


def mine_one_game(transaction: Transaction, _: str) -> None:
    connection, preemption = transaction.begin(), Preemption(transaction.begin(), WHEN_IDLE)

    def pause() -> None:
        if preemption():
            raise _MakeWay

    kept, unused = one(
        connection.execute(
            "SELECT count(*), count(*) - (SELECT count(DISTINCT problem) FROM daily_problems)"
            " FROM problems"
        )
    )
    game = _unmined_game(connection) if kept < _MOST_KEPT else None
    if game:
        positions = games.positions_of(connection, game)
    elif unused < _UNUSED_WANTED:
        positions = mining.self_play("standard", 7, secrets.token_hex(8))
    else:
        positions = []
    try:
        # Problems are set in the word list that comes with the release.
        for goal in GOALS if positions and state_of(positions[0]).custom_lexicon is None else ():
            if problem := mining.find(positions, goal, pause):
                stock.add(connection, lines.with_defences(problem, pause), game)
        if game:
            connection.execute("INSERT INTO mined_games VALUES (%s)", (game,))
    except _MakeWay:
        pass
    _come_back(transaction)


def _unmined_game(connection: Connection) -> str | None:
    row = connection.execute(
        "SELECT id FROM unnest(%s::text[]) AS id"
        " WHERE NOT EXISTS (SELECT FROM mined_games WHERE game = id) LIMIT 1",
        (games.latest_finished(connection, "standard", _LARGEST_SIZE),),
    ).fetchone()
    return row[0] if row else None


def _come_back(transaction: Transaction) -> None:
    text = os.environ.get("WYPS_MINING_PAUSE") or str(_USUAL_PAUSE_SECONDS)
    if text == "off":
        return
    if not (text.isascii() and text.isdecimal() and len(text) < 9):
        raise CannotRun(f"WYPS_MINING_PAUSE must be a whole number of seconds or off, not {text!r}")
    due = transaction.now + 1000 * int(text)
    transaction.enqueue(JobKind.STOCK_PROBLEMS, _STOCK, due=due, priority=WHEN_IDLE)
