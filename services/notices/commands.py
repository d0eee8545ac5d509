"""Putting notices in an inbox, and marking them as read."""

from psycopg.types.json import Json

from wyps._events.connection import Connection
from wyps._services.core.backend import Transaction
from wyps._services.core.job_kinds import JobKind
from wyps._services.players.names import is_house
from wyps._services.players.queries import is_present_sql

IN_THE_DIGEST = "your-move"
# The kinds that any player can cause another to get.
_SENT = [
    "invitation",
    "message",
    "entered",
    "invited",
    "imported",
    "co-director",
    "announcement",
    "club-request",
    "club-invitation",
    "entry-waiting",
    "captain",
]
# Asking and taking it back can go on for ever, so an inbox takes only so many of each of these in
# a day: from one sender, or about one competition where the notice names no sender.
_REPEATABLE = {
    "invited",
    "entry-waiting",
    "captain",
    "team-withdrew",
    "team-removed",
    "club-request",
    "club-invitation",
    "club-officer",
    "club-officer-unnamed",
    "club-closed",
}
MOST_REPEATED = 20
_DAY = 86_400_000


def notify(
    transaction: Transaction, player: str, kind: str, stream: str, occasion: int, **details: object
) -> None:
    """Once for each occasion, however often it is called. `details` fill in the wording."""
    if is_house(player):
        return
    if kind in _REPEATABLE and _has_had_enough(transaction, player, kind, stream, details):
        return
    row = (
        transaction.begin()
        .execute(
            f"""
        INSERT INTO notices (player, kind, stream, occasion, details, awaits_mail)
        SELECT %(player)s, %(kind)s, %(stream)s, %(occasion)s, %(details)s, %(mail)s AND EXISTS (
            SELECT FROM mailboxes WHERE player = %(player)s AND confirmed AND enabled
        )
        WHERE {is_present_sql("%(player)s")}
        ON CONFLICT DO NOTHING RETURNING awaits_mail
        """,
            {
                "player": player,
                "kind": kind,
                "stream": stream,
                "occasion": occasion,
                "details": Json(details),
                "mail": transaction.settings.mail_server is not None,
            },
        )
        .fetchone()
    )
    if row and row[0]:
        transaction.enqueue(
            JobKind.MAIL_DIGEST if kind == IN_THE_DIGEST else JobKind.MAIL_NOTICES, player
        )


def _has_had_enough(
    transaction: Transaction, player: str, kind: str, stream: str, details: dict[str, object]
) -> bool:
    found = transaction.begin().execute(
        "SELECT FROM notices WHERE player = %s AND kind = %s AND created > %s"
        " AND coalesce(details ->> 'other', stream) = %s LIMIT %s",
        (player, kind, transaction.now - _DAY, details.get("other", stream), MOST_REPEATED),
    )
    return found.rowcount == MOST_REPEATED


def retract(connection: Connection, stream: str, kinds: list[str], but: int | None) -> None:
    """Remove notices that no longer hold: all but those of one occasion."""
    connection.execute(
        "DELETE FROM notices WHERE stream = %s AND kind = ANY(%s) AND occasion IS DISTINCT FROM %s",
        (stream, kinds, but),
    )


def quieten(connection: Connection, stream: str, kinds: list[str], read_by: list[str]) -> None:
    """These notices stay in the inbox, but get no mail, and are not new to these players."""
    connection.execute(
        "UPDATE notices SET awaits_mail = false, is_read = is_read OR player = ANY(%(players)s)"
        " WHERE stream = %(stream)s AND kind = ANY(%(kinds)s) AND (awaits_mail OR NOT is_read)",
        {"stream": stream, "kinds": kinds, "players": read_by},
    )


def settle(
    connection: Connection,
    stream: str,
    kind: str,
    about: str | None = None,
    *,
    to: str | None = None,
    occasion: int | None = None,
) -> None:
    """What these notices ask for is done, so they are no longer new. The rest picks among them."""
    connection.execute(
        "UPDATE notices SET awaits_mail = false, is_read = true"
        " WHERE stream = %(stream)s AND kind = %(kind)s AND (awaits_mail OR NOT is_read)"
        " AND (%(about)s::text IS NULL OR details ->> 'other' = %(about)s)"
        " AND player = coalesce(%(to)s, player) AND occasion = coalesce(%(occasion)s, occasion)",
        {"stream": stream, "kind": kind, "about": about, "to": to, "occasion": occasion},
    )


def delete_sent_by(connection: Connection, sender: str, to: str | None = None) -> None:
    """From one inbox, or from all."""
    connection.execute(
        "DELETE FROM notices WHERE kind = ANY(%(kinds)s) AND details ->> 'other' = %(sender)s"
        + (" AND player = %(to)s" if to else ""),
        {"kinds": _SENT, "sender": sender, "to": to},
    )


def delete_inbox(connection: Connection, player: str) -> None:
    connection.execute("DELETE FROM notices WHERE player = %s", (player,))


def mark_read(connection: Connection, player: str, ids: list[int] | None) -> None:
    connection.execute(
        "UPDATE notices SET is_read = true"
        " WHERE player = %(player)s AND NOT is_read"
        " AND (%(ids)s::bigint[] IS NULL OR id = ANY(%(ids)s))",
        {"player": player, "ids": ids},
    )


def delete_old(connection: Connection, before: int, most: int) -> int:
    """A notice of a move stays until the move is made."""
    return connection.execute(
        "DELETE FROM notices WHERE id IN"
        " (SELECT id FROM notices WHERE created < %s AND kind <> %s LIMIT %s)",
        (before, IN_THE_DIGEST, most),
    ).rowcount
