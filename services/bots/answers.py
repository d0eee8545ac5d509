"""A bot worker's answers to the questions that web servers leave."""

from dataclasses import asdict

import numpy as np
from psycopg.types.json import Json

from wyps._engine import listing
from wyps._engine.bots import chances
from wyps._engine.bots.levels import LEVELS
from wyps._engine.bots.player import think
from wyps._engine.position import Position, state_of
from wyps._engine.problems.lines import refutation
from wyps._engine.problems.proof import Unprovable
from wyps._services.bots.questions import KEPT_MS, PATIENCE_SECONDS
from wyps._services.bots.timing import Timer
from wyps._services.core.backend import Transaction
from wyps._services.core.projection import Document
from wyps._services.lexicons import cache

_LONGEST_ANALYSIS_SECONDS = 1.0


def answer(transaction: Transaction, id: str) -> None:
    connection = transaction.begin()
    row = connection.execute(
        "SELECT question FROM questions WHERE id = %s AND answer IS NULL AND asked > now_ms() - %s",
        # Nobody is waiting for an older one.
        (id, 1000 * PATIENCE_SECONDS),
    ).fetchone()
    if row:
        asked = row[0]
        lexicon = cache.load(connection, asked["lexicon"])
        position = Position.from_json(asked["position"], lexicon=lexicon)
        found = _ANSWERS[asked["kind"]](position, asked)
        connection.execute("UPDATE questions SET answer = %s WHERE id = %s", (Json(found), id))
    connection.execute(
        "DELETE FROM questions WHERE id IN"
        " (SELECT id FROM questions WHERE asked < now_ms() - %s FOR UPDATE SKIP LOCKED)",
        (KEPT_MS,),
    )


def _moves(position: Position, asked: Document) -> Document:
    longest, first, most = asked["max_length"], asked["after"], asked["limit"]
    count, actions = position.count_moves(longest), position.actions
    moves = listing.page(state_of(position), longest, first, most)
    moves += actions[max(0, first - (count - len(actions))) :][: most - len(moves)]
    return {"count": count, "moves": moves}


def _analysis(position: Position, asked: Document) -> Document:
    timer, slope = Timer(_LONGEST_ANALYSIS_SECONDS), chances.SLOPES[position.variant]
    level, random = LEVELS["champion"], np.random.default_rng(0)
    thought = think(position, level, random, timer, 5 * chances.POSITIONS, timer.seconds)
    sign = 1 if position.to_move == "black" else -1
    moves = [
        {"move": move, "chance": round(chances.chance(sign * value, slope), 3)}
        for move, value in thought.ranking
    ]
    return {"chance": moves[0]["chance"], "depth": thought.effort.depth, "moves": moves}


def _defence(position: Position, asked: Document) -> Document:
    try:
        line = refutation(position)
    except Unprovable:
        line = None
    return {"line": line and asdict(line)}


_ANSWERS = {"moves": _moves, "analysis": _analysis, "defence": _defence}
