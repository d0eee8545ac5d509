"""Reports to the moderators. Only they and its author can read one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from wyps._events.connection import Connection, one
from wyps._services.core.backend import Transaction
from wyps._services.core.refusals import NotFound, StateConflict
from wyps._services.notices import commands as notices
from wyps._services.players import roles

Kind = Literal[
    "player", "game", "tournament", "league", "series", "club", "message", "announcement", "appeal"
]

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
    for moderator in roles.holders(connection, "moderator").keys() - {subject.player, reporter}:
        notices.notify(transaction, moderator, "report-filed", f"report/{id}", 0)
    return int(id)


def close(transaction: Transaction, moderator: str, id: int, answer: str | None) -> None:
    connection = transaction.begin()
    row = connection.execute(
        "SELECT reporter, closed_by FROM reports"
        " WHERE id = %s AND player IS DISTINCT FROM %s FOR UPDATE",
        (id, moderator),
    ).fetchone()
    if row is None:
        raise NotFound("there is no such report")
    reporter, closed_by = row
    if closed_by not in (None, moderator):
        raise StateConflict("another moderator has closed this report")
    connection.execute(
        "UPDATE reports SET closed = coalesce(closed, now_ms()), closed_by = %s,"
        " answer = coalesce(%s, answer) WHERE id = %s",
        (moderator, answer, id),
    )
    notices.settle(connection, f"report/{id}", "report-filed")
    notices.notify(transaction, reporter, "report-answered", f"report/{id}", 0)


def page_of_stream(stream: str) -> str:
    kind, _, id = stream.partition("/")
    return f"/{kind.removesuffix('s')}s/{id}"


def redact(connection: Connection, edit: Callable[[str], str], pages: list[str] | None) -> None:
    """Pass every text through `edit`: of the reports on these pages or below them, or of all."""
    for id, *written in connection.execute(
        "SELECT id, reason, quote, answer FROM reports"
        " WHERE %(pages)s::text[] IS NULL OR substring(path FROM '/[^/]+/[^/]+') = ANY(%(pages)s)",
        {"pages": pages},
    ).fetchall():
        if (edited := [text and edit(text) for text in written]) != written:
            connection.execute(
                "UPDATE reports SET reason = %s, quote = %s, answer = %s WHERE id = %s",
                (*edited, id),
            )
