"""What everyone sees of a subject is read and rendered once for each stamp, whoever asks.

Every request reads the stamp first, and the stamp covers renames and erasures. Only a crowd is ever
served what is out of date, and then only in its results. Nothing that depends on the visitor may be
kept here.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from flask import g
from markupsafe import Markup

from wyps._services.web.http.context import backend, hub
from wyps._services.web.live import subjects
from wyps._services.web.site import arena_crowds

Value = TypeVar("Value")

_MOST_KEPT = 64
# A stamp does not show that a rebuild has mended a row.
_LONGEST_KEPT_SECONDS = 60
# In a large round several results come each second, and each would have all rendered again.
# live.js knows the lag too.
_LAG_IN_A_CROWD_SECONDS = 3


class Snapshot:
    """Its values are shared between requests, so they must never be changed."""

    def __init__(self, stamp: str, basis: Hashable = None) -> None:
        self.stamp = stamp
        # The part of the subject's state that must be current, even while results may lag.
        self._basis = basis
        self.made = time.monotonic()
        self._values: dict[Hashable, Any] = {}
        self._making = threading.RLock()

    def serves(self, stamp: str, basis: Hashable, lag: float) -> bool:
        """It may lack the results of the last `lag` seconds."""
        age = time.monotonic() - self.made
        if stamp == self.stamp:
            return age < _LONGEST_KEPT_SECONDS
        return age < lag and basis == self._basis

    def once(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """Those who ask while it is being made wait for it, so call it without a connection."""
        if key not in self._values:
            with self._making:
                if key not in self._values:
                    self._values[key] = make()
        value: Value = self._values[key]
        return value

    def read(self, query: Callable[..., Value], *arguments: Hashable) -> Value:
        """What `query(connection, *arguments)` gives."""

        def make() -> Value:
            with backend().connection() as connection:
                return query(connection, *arguments)

        return self.once((query, arguments), make)

    def fragment(self, name: str, caller: Callable[[], Markup]) -> Markup:
        """For a template: `{% call snapshot.fragment("name") %}`."""
        return self.once(("fragment", name), caller)


_kept: OrderedDict[str, Snapshot] = OrderedDict()


def current(kind: str, id: str = "", *, needs_results: bool = True) -> Snapshot:
    """Of a subject in `subjects.KINDS`. One request gets the same one each time."""
    name, of_request = f"{kind}/{id}", g.setdefault("snapshots", {})
    if name not in of_request:
        stamp = _stamp(kind, id)
        basis, kept = _basis_of(kind, id, stamp), _kept.pop(name, None)
        lag = _lag_of(kind, id) if needs_results else _LONGEST_KEPT_SECONDS
        of_request[name] = _kept[name] = (
            kept if kept and kept.serves(stamp, basis, lag) else Snapshot(stamp, basis)
        )
        while len(_kept) > _MOST_KEPT:
            _kept.popitem(last=False)
    snapshot: Snapshot = of_request[name]
    return snapshot


def _basis_of(kind: str, id: str, stamp: str) -> Hashable:
    if kind != "tournament":
        return stamp
    if (arena := arena_crowds.state_if_crowded(id)) and arena.floor:
        return subjects.without_events(stamp), arena.floor.other_events
    return subjects.without_results(stamp)


def _lag_of(kind: str, id: str) -> float:
    # Most of an arena's crowd are at their boards, from where they follow only its end.
    crowd = sum(subjects.followers(hub(), f"{each}/{id}") for each in (kind, "arena-end"))
    return _LAG_IN_A_CROWD_SECONDS if crowd >= subjects.CROWD else 0


def followed(kind: str, id: str = "") -> Snapshot:
    """As `current`, and the page will fetch itself again when the subject changes."""
    snapshot = current(kind, id)
    follows()[f"{kind}/{id}"] = snapshot.stamp
    return snapshot


def follow(kind: str, id: str = "") -> None:
    """For a page that keeps nothing. Call it before reading, or a change might be missed."""
    follows()[f"{kind}/{id}"] = _stamp(kind, id)


def follow_if_any(kind: str, id: str) -> bool:
    """Likewise, for a subject whose stamp is empty while there is nothing to show."""
    if stamp := _stamp(kind, id):
        follows()[f"{kind}/{id}"] = stamp
    return bool(stamp)


def follows() -> dict[str, str]:
    """What this page's stream is to carry, with the stamps that the page was drawn from."""
    found: dict[str, str] = g.setdefault("follows", {})
    return found


def _stamp(kind: str, id: str) -> str:
    with backend().connection() as connection:
        return subjects.stamps(connection, kind, [id])[id]
