"""Counts for the metrics. Each process adds its own to Postgres, so any web server has them all."""

import threading
from collections import Counter

import msgspec

from wyps._events.connection import Connection

_unsaved: Counter[tuple[str, str]] = Counter()
_lock = threading.Lock()


def add(name: str, label: str = "", amount: int = 1) -> None:
    with _lock:
        _unsaved[name, label] += amount


def save(connection: Connection) -> None:
    with _lock:
        counts = dict(_unsaved)
        _unsaved.clear()
    if not counts:
        return
    try:
        connection.execute(
            """
            INSERT INTO counters SELECT row ->> 0, row ->> 1, (row ->> 2)::bigint
            FROM json_array_elements(%s::json) AS rows (row)
            ON CONFLICT (name, label) DO UPDATE SET total = counters.total + excluded.total
            """,
            # Sorted, so that two processes lock rows in the same order.
            (msgspec.json.encode([(*key, counts[key]) for key in sorted(counts)]).decode(),),
        )
    except BaseException:
        with _lock:
            _unsaved.update(counts)
        raise


def totals(connection: Connection, name: str) -> dict[str, int]:
    rows = connection.execute("SELECT label, total FROM counters WHERE name = %s", (name,))
    return dict(rows.fetchall())
