"""Players' names, which only the server knows. They are asked for again, so erasure follows."""

from collections.abc import Iterable, Sequence

import msgspec

from wyps._services.monitor.watch import Watch

_AT_ONCE = 200
_LONGEST = 200


class _Names(msgspec.Struct):
    players: dict[str, str]


def refresh(watch: Watch, *, everything: bool) -> None:
    """Those who have played lately, and some of the others in turn."""
    mirror = watch.mirror
    if everything:
        mirror.execute("UPDATE names SET is_stale = 1")
    while stale := mirror.column("SELECT id FROM names WHERE is_stale LIMIT ?", _AT_ONCE):
        ask_for(watch, stale)
    if others := mirror.in_turn("names", "id", _AT_ONCE, "renamed"):
        ask_for(watch, others)
        mirror.remember("renamed", others[-1])


def ask_for(watch: Watch, ids: Sequence[str]) -> None:
    for at in range(0, len(ids), _AT_ONCE):
        some = ids[at : at + _AT_ONCE]
        found = watch.server.json(_Names, "/names", id=some).players
        _keep(watch, ((id, found.get(id)) for id in some))


def holder_of(watch: Watch, name: str, *, afresh: bool) -> str | None:
    if afresh:
        found = [*watch.server.json(_Names, "/names", name=name[:_LONGEST]).players][:1]
        watch.mirror.execute("UPDATE names SET name = NULL WHERE name = ?", (name,))
        _keep(watch, ((id[:_LONGEST], name) for id in found))
    id: str | None = watch.mirror.value("SELECT id FROM names WHERE name = ?", name)
    return id


def _keep(watch: Watch, names: Iterable[tuple[str, str | None]]) -> None:
    rows = [(id, name and name[:_LONGEST]) for id, name in names]
    with watch.mirror.transaction():
        watch.mirror.execute_many("INSERT OR REPLACE INTO names VALUES (?, ?, 0)", rows)
