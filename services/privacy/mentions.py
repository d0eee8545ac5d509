"""Striking an erased player's name out of the texts of their tournaments and leagues."""

import re
from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

from wyps._events import search, store
from wyps._events.connection import Connection
from wyps._events.event import Head
from wyps._services.competitions.announcements import commands as announcements
from wyps._services.competitions.calls import commands as calls
from wyps._services.competitions.tournaments.state import TOURNAMENTS
from wyps._services.core import texts
from wyps._services.games import queries as games
from wyps._services.privacy import holdings

# The fields in which an act names whom it is about. A pairing, which names everyone, has none.
_SUBJECTS = ("player", "players", "co_directors", "game")


def strike_out(
    connection: Connection, player: str, name: str, alias: str, streams: list[str]
) -> None:
    """A name of one word may be an ordinary word too, as in "May Open", and this is for good.

    So such a name is replaced only in texts by or about the player.
    """
    replace = partial(re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE).sub, alias)
    tournaments = [TOURNAMENTS.id_of(s) for s in streams if s.startswith(TOURNAMENTS.stream(""))]
    if len(name.replace("-", " ").split()) > 1:
        hashes = holdings.texts_in(connection, streams)
        announcements.redact(connection, streams, replace)
        calls.redact(connection, tournaments, replace)
    else:
        # Their own announcements and calls are deleted whole.
        own_games = games.ids_of_player(connection, player)
        hashes = _by_or_about(connection, streams, player, {player, *own_games})
        calls.redact(connection, tournaments, replace, only_games=own_games)
    for digest, text in texts.read(connection, hashes).items():
        if (edited := replace(text)) != text:
            texts.redact(connection, digest, edited)


def _by_or_about(
    connection: Connection, streams: list[str], player: str, subjects: Collection[str]
) -> set[str]:
    found = set()
    for stream in streams:
        # A change of terms repeats the title, whoever wrote it.
        seen: set[str] = set()
        for event in store.read(connection, Head(stream)):
            fields = list(search.fields_in(event.body))
            titles = {value for field, value in fields if field == "name"} - seen
            reasons = {value for field, value in fields if field == "reason"}
            seen |= titles
            if _author(event.body) == player:
                found |= titles | reasons
            elif any(value in subjects for value in _subjects_of(event.body)):
                found |= reasons
    return found


def _author(body: Mapping[str, Any]) -> object:
    return (body.get("act") or {}).get("by") or body.get("director")


def _subjects_of(body: Mapping[str, Any]) -> list[str]:
    return [value for _, value in search.fields_in([body.get(field) for field in _SUBJECTS])]
