"""Finding the titles and reasons that somebody wrote in competitions."""

from collections.abc import Collection, Mapping
from typing import Any

from wyps._events import search, store
from wyps._events.connection import Connection
from wyps._events.event import Head

# The fields in which an act names whom it is about. A pairing, which names everyone, has none.
_SUBJECTS = ("player", "players", "captain", "co_directors", "game")


def by_or_about(
    connection: Connection,
    streams: list[str],
    player: str,
    subjects: Collection[str] = (),
    since: int | None = None,
) -> set[str]:
    """The hashes of this player's texts, and of the reasons for acts on these players or games."""
    found = set()
    for stream in streams:
        # A change of terms repeats the title, whoever wrote it.
        seen: set[str] = set()
        for event in store.read(connection, Head(stream)):
            fields = list(search.fields_in(event.body))
            titles = {value for field, value in fields if field in ("name", "description")} - seen
            reasons = {value for field, value in fields if field == "reason"}
            seen |= titles
            if event.time < (since or 0):
                continue
            if _author(event.body) == player:
                found |= titles | reasons
            elif any(value in subjects for value in _subjects_of(event.body)):
                # A team may be called after one of its players.
                found |= reasons | ({event.body["name"]} if "captain" in event.body else set())
    return found


def titles_in(connection: Connection, stream: str) -> set[str]:
    """The hashes of all its names, descriptions and names of sections, past and present."""
    every = (event.body.get("terms", {}) for event in store.read(connection, Head(stream)))
    fields = (field for terms in every for field in search.fields_in(terms))
    return {value for field, value in fields if field in ("name", "description")}


def _author(body: Mapping[str, Any]) -> object:
    return (body.get("act") or {}).get("by") or body.get("director")


def _subjects_of(body: Mapping[str, Any]) -> list[str]:
    return [value for _, value in search.fields_in([body.get(field) for field in _SUBJECTS])]
