"""Asking for a game's review."""

from wyps._services.core.backend import Transaction
from wyps._services.core.job_kinds import WHEN_IDLE, JobKind
from wyps._services.core.refusals import StateConflict
from wyps._services.games import queries as games


def request_review(transaction: Transaction, id: str) -> None:
    game = games.current(transaction.begin(), id)
    if not game.is_over:
        raise StateConflict("a game can be reviewed once it is over")
    if not game.ply:
        raise StateConflict("no move was made in this game")
    added = transaction.begin().execute(
        "INSERT INTO reviews VALUES (%s, '[]', false) ON CONFLICT DO NOTHING", (game.id,)
    )
    if added.rowcount:
        transaction.enqueue(JobKind.REVIEW_GAME, game.id, priority=WHEN_IDLE - 1)
