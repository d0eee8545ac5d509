"""What everyone sees of a subject is read and rendered once for each stamp, whoever asks.

Every request reads the stamp first, and the stamp covers renames and erasures. So nothing that is
kept here is served once it is out of date. Nothing that depends on the visitor may be kept here.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from flask import g
from markupsafe import Markup

from wyps._services.web.http.context import backend
from wyps._services.web.live import subjects

Value = TypeVar("Value")

_MOST_KEPT = 64
# A stamp does not show that a rebuild has mended a row.
_LONGEST_KEPT_SECONDS = 60


class Snapshot:
    """Its values are shared between requests, so they must never be changed."""

    def __init__(self, stamp: str) -> None:
        self.stamp = stamp
        self.expires = time.monotonic() + _LONGEST_KEPT_SECONDS
        self._values: dict[Hashable, Any] = {}
        self._making = threading.RLock()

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


def current(kind: str, id: str = "") -> Snapshot:
    """Of a subject in `subjects.KINDS`. One request gets the same one each time."""
    name, of_request = f"{kind}/{id}", g.setdefault("snapshots", {})
    if name not in of_request:
        stamp, kept = _stamp(kind, id), _kept.pop(name, None)
        is_current = kept and kept.stamp == stamp and kept.expires > time.monotonic()
        of_request[name] = _kept[name] = kept if kept and is_current else Snapshot(stamp)
        while len(_kept) > _MOST_KEPT:
            _kept.popitem(last=False)
    snapshot: Snapshot = of_request[name]
    return snapshot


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
