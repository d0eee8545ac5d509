"""Asking for a game's review."""

from wyps._services.core.backend import Transaction
from wyps._services.core.bot_capacity import REVIEW_PRIORITY, require_room_for_a_review
from wyps._services.core.job_kinds import JobKind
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
        require_room_for_a_review(transaction.begin())
        transaction.enqueue(JobKind.REVIEW_GAME, game.id, priority=REVIEW_PRIORITY)
