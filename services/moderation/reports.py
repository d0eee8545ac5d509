"""Reports to the moderators. Only they and its author can read one."""

from dataclasses import dataclass
from typing import Literal

from wyps._events.connection import one
from wyps._services.core.backend import Transaction
from wyps._services.core.refusals import StateConflict

Kind = Literal["player", "game", "tournament", "league", "message", "announcement", "appeal"]

MOST_OPEN = 20


@dataclass(frozen=True)
class Subject:
    kind: Kind
    id: str
    # The id of the player who answers for it. Erasing them deletes the report.
    player: str | None = None
    # Its page on the site. It holds ids, and never a name.
    path: str | None = None
    # Its text, kept in case the author changes or removes it.
    quote: str | None = None


def file(transaction: Transaction, reporter: str, subject: Subject, reason: str) -> int:
    """The report's id. Reporting a subject again while that is open changes only the reason."""
    connection = transaction.begin()
    (id,) = one(
        connection.execute(
            """
            INSERT INTO reports (kind, subject, player, path, quote, reporter, reason)
            VALUES (%(kind)s, %(id)s, %(player)s, %(path)s, %(quote)s, %(reporter)s, %(reason)s)
            ON CONFLICT (reporter, kind, subject) WHERE closed IS NULL
            DO UPDATE SET reason = excluded.reason
            RETURNING id
            """,
            {**vars(subject), "reporter": reporter, "reason": reason},
        )
    )
    waiting = "SELECT count(*) FROM reports WHERE reporter = %s AND closed IS NULL"
    if one(connection.execute(waiting, (reporter,)))[0] > MOST_OPEN:
        raise StateConflict(f"you have {MOST_OPEN} reports open: wait for a moderator to answer")
    return int(id)
