"""Finding the titles and reasons that somebody wrote in competitions."""

from collections.abc import Collection, Mapping
from typing import Any

from wyps._events import search, store
from wyps._events.connection import Connection
from wyps._events.event import Head
from wyps._services.core import texts

# The fields in which an act names whom it is about. A pairing, which names everyone, has none.
_SUBJECTS = ("player", "players", "captain", "co_directors", "game")
_RELATIVES = """
    WITH named AS (
        SELECT championship FROM tournaments WHERE championship IS NOT NULL AND (
            stream = ANY(%(streams)s) OR summary ->> 'name' = ANY(%(hashes)s) OR EXISTS (
                SELECT FROM json_array_elements(summary -> 'sections') AS section
                WHERE section ->> 'name' = ANY(%(hashes)s)
            )
        )
    )
    SELECT stream FROM tournaments
    WHERE championship IN (SELECT * FROM named) OR 'league/' || league = ANY(%(streams)s)
"""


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


def names_made_from(
    connection: Connection, streams: list[str], hashes: Collection[str]
) -> set[str]:
    """The hashes of the names that divisions, sections and playoffs got from texts in `streams`.

    Such a name is a copy, as in "Open, Masters, playoff", and each edition makes its own.
    """
    if not hashes:
        return set()
    rows = connection.execute(_RELATIVES, {"streams": streams, "hashes": list(hashes)}).fetchall()
    births = (next(iter(store.read(connection, Head(stream)))) for (stream,) in rows)
    made = texts.read(connection, [e.body["terms"]["name"] for e in births], hidden_too=True)
    parts = [f", {text}, " for text in texts.read(connection, hashes, hidden_too=True).values()]
    return {digest for digest, name in made.items() if any(part in f", {name}, " for part in parts)}


def _author(body: Mapping[str, Any]) -> object:
    return (body.get("act") or {}).get("by") or body.get("director")


def _subjects_of(body: Mapping[str, Any]) -> list[str]:
    return [value for _, value in search.fields_in([body.get(field) for field in _SUBJECTS])]
