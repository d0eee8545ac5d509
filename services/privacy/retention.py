"""Clearing what nobody needs any more. Each chore is a job that asks for its own next run."""

from collections.abc import Callable

from psycopg import sql

from wyps._events import jobs, search
from wyps._events.connection import Connection
from wyps._services.core import texts
from wyps._services.core.backend import Transaction
from wyps._services.core.ids import ID_PATTERN, new_id
from wyps._services.core.job_kinds import WHEN_IDLE, JobKind
from wyps._services.games import expiry
from wyps._services.notices import commands as notices
from wyps._services.players import codes, guests, tokens
from wyps._services.privacy import holdings

_HOUR = 3_600_000
_DAY = 24 * _HOUR
_UNUSED_GUESTS_STAY = 30 * _DAY
_REVOKED_TOKENS_STAY = 30 * _DAY
_NOTICES_STAY = 90 * _DAY

# A guest has rows in these without having done anything.
_TRACELESS_TABLES = ("tokens", "notices")
# Games are known by their rows, and nobody has a rating without a game.
_UNSEARCHED_STREAMS = ("game", "rating")


def _guests(transaction: Transaction, most: int) -> int:
    """In two steps, since the log is not locked, and an event must never name a missing player.

    A guest is first shut out, and is deleted a day later if still nothing names them.
    """
    connection, now = transaction.begin(), transaction.now
    idle = guests.idle(connection, now - _UNUSED_GUESTS_STAY, _has_a_trace_sql(connection))
    named = search.named_outside(connection, _UNSEARCHED_STREAMS, ID_PATTERN, list(idle))
    due = [id for id, shut in idle.items() if id not in named and (shut or 0) <= now - _DAY][:most]
    for guest in due:
        holdings.delete_rows_of(connection, guest)
        if idle[guest]:
            guests.delete(connection, guest)
        else:
            guests.shut_out(connection, guest, f"{texts.ERASED}{new_id()}")
    return len(due)


def _has_a_trace_sql(connection: Connection) -> Callable[[str], str]:
    owned = [
        sql.SQL("SELECT FROM {} WHERE {}").format(*map(sql.Identifier, place)).as_string()
        for place in holdings.columns_naming_players(connection)
        if place[0] not in _TRACELESS_TABLES
    ]
    return lambda id: " OR ".join(
        [expiry.has_game_sql(id), *(f"EXISTS ({rows} = {id})" for rows in owned)]
    )


def _tokens(transaction: Transaction, most: int) -> int:
    codes.delete_expired(transaction.begin())
    return tokens.delete_revoked(transaction.begin(), transaction.now - _REVOKED_TOKENS_STAY, most)


def _notices(transaction: Transaction, most: int) -> int:
    return notices.delete_old(transaction.begin(), transaction.now - _NOTICES_STAY, most)


# By the job's stream, which is stored: the chore, the pause between runs, and the size of a batch.
_CHORES: dict[str, tuple[Callable[[Transaction, int], int], int, int]] = {
    "stale-challenges": (expiry.close_stale, _HOUR, 100),
    "unused-guests": (_guests, _DAY, 200),
    "revoked-tokens": (_tokens, _DAY, 10_000),
    "old-notices": (_notices, _DAY, 10_000),
}


def begin(transaction: Transaction) -> None:
    """A restart puts no chore off. The first run waits, so a restored backup is seen as it was."""
    for name in _CHORES:
        if (JobKind.CLEAR.kind, name) not in jobs.in_range(transaction.begin(), name[:-1], name):
            _come_back(transaction, name, _HOUR)


def clear(transaction: Transaction, name: str) -> None:
    chore, pause, most = _CHORES[name]
    _come_back(transaction, name, 0 if chore(transaction, most) == most else pause)


def _come_back(transaction: Transaction, name: str, pause: int) -> None:
    transaction.enqueue(JobKind.CLEAR, name, due=transaction.now + pause, priority=WHEN_IDLE)
