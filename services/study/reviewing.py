"""A bot worker's share of a review: ply after ply, until something more urgent comes."""

import msgspec
import numpy as np
from psycopg.types.json import Json

from wyps._engine.bots.chances import POSITIONS, SLOPES
from wyps._engine.bots.levels import LEVELS
from wyps._engine.bots.player import think
from wyps._services.bots.preemption import Preemption
from wyps._services.core.backend import Transaction
from wyps._services.core.bot_capacity import REVIEW_PRIORITY
from wyps._services.core.job_kinds import JobKind
from wyps._services.games import queries as games
from wyps._services.study.queries import progress
from wyps._services.study.reviews import Ply

_PLIES_AT_A_TIME = 8


def review(transaction: Transaction, id: str) -> None:
    connection = transaction.begin()
    plies, is_done = progress(connection, id) or ([], True)
    if is_done:
        return
    positions = [each for each in games.positions_of(connection, id) if not each.winner]
    preemption = Preemption(connection, REVIEW_PRIORITY)
    for position in positions[len(plies) :][:_PLIES_AT_A_TIME]:
        # A ply that is begun is finished, or a review would never use its share of a busy worker.
        thought = think(position, LEVELS["champion"], np.random.default_rng(0), positions=POSITIONS)
        plies.append(Ply(str(thought.move), round(thought.value, 4), SLOPES[position.variant]))
        if preemption():
            break
    is_done = len(plies) == len(positions)
    connection.execute(
        "UPDATE reviews SET plies = %s, is_done = %s WHERE game = %s",
        (Json(plies, msgspec.json.encode), is_done, id),
    )
    if not is_done:
        transaction.enqueue(JobKind.REVIEW_GAME, id, priority=REVIEW_PRIORITY)
