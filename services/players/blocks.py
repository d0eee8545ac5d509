"""Whom each player has blocked."""

from collections.abc import Iterable
from typing import TypedDict

from wyps._events.connection import Connection
from wyps._services.core.refusals import Invalid, StateConflict
from wyps._services.players.names import is_house

MOST = 1000


class Block(TypedDict):
    name: str
    created_at: int


def add(connection: Connection, player: str, other: str) -> None:
    if player == other:
        raise Invalid("you cannot block yourself")
    if is_house(other):
        raise Invalid("a house bot never challenges, enters or writes to anyone")
    if len(listed(connection, player)) >= MOST and not has_blocked(connection, player, other):
        raise StateConflict(f"you can block {MOST} players: unblock one first")
    connection.execute(
        "INSERT INTO blocks (player, blocked) VALUES (%s, %s) ON CONFLICT DO NOTHING",
        (player, other),
    )


def remove(connection: Connection, player: str, other: str) -> None:
    connection.execute("DELETE FROM blocks WHERE player = %s AND blocked = %s", (player, other))


def listed(connection: Connection, player: str) -> list[Block]:
    rows = connection.execute(
        "SELECT name, blocks.created FROM blocks JOIN players ON id = blocked"
        " WHERE player = %s ORDER BY name_key",
        (player,),
    )
    return [Block(name=name, created_at=created) for name, created in rows]


def has_blocked(connection: Connection, player: str, other: str) -> bool:
    return bool(blockers_among(connection, [player], other))


def blockers_among(connection: Connection, players: Iterable[str], other: str) -> set[str]:
    rows = connection.execute(
        "SELECT player FROM blocks WHERE blocked = %s AND player = ANY(%s)", (other, list(players))
    )
    return {player for (player,) in rows}
