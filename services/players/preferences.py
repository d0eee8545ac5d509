"""Who may challenge a player, enter them in a competition, or write to them."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from wyps._events import store
from wyps._events.connection import Connection

Challengers = Literal["everyone", "accounts", "known", "nobody"]
Directors = Literal["everyone", "known", "nobody"]
Writers = Literal["opponents", "nobody"]


@dataclass(frozen=True)
class Preferences:
    challenges: Challengers = "everyone"
    entries: Directors = "everyone"
    messages: Writers = "opponents"


def of(connection: Connection, player: str) -> Preferences:
    return chosen_by(connection, [player]).get(player, Preferences())


def chosen_by(connection: Connection, players: Iterable[str]) -> dict[str, Preferences]:
    """Without those who have never changed any."""
    rows = connection.execute(
        "SELECT player, challenges, entries, messages FROM preferences WHERE player = ANY(%s)",
        (list(players),),
    )
    return {player: Preferences(*values) for player, *values in rows}


def change(connection: Connection, player: str, **changes: Any) -> Preferences:
    """Call it within a transaction."""
    store.lock(connection, f"preferences/{player}")
    changed = replace(of(connection, player), **changes)
    connection.execute(
        """
        INSERT INTO preferences (player, challenges, entries, messages)
        VALUES (%(player)s, %(challenges)s, %(entries)s, %(messages)s)
        ON CONFLICT (player) DO UPDATE
        SET challenges = %(challenges)s, entries = %(entries)s, messages = %(messages)s
        """,
        {"player": player, **asdict(changed)},
    )
    return changed
