"""Striking an erased player's name out of the texts that other people wrote."""

import re
from functools import partial

from wyps._events.connection import Connection
from wyps._services.competitions import written
from wyps._services.competitions.announcements import commands as announcements
from wyps._services.competitions.calls import commands as calls
from wyps._services.competitions.tournaments.state import TOURNAMENTS
from wyps._services.core import texts
from wyps._services.games import queries as games
from wyps._services.games.chat import commands as chat
from wyps._services.games.state import GAMES
from wyps._services.moderation import erasure as moderation
from wyps._services.privacy import holdings


def strike_out(
    connection: Connection, player: str, name: str, alias: str, streams: list[str]
) -> None:
    """A name of one word may be an ordinary word too, as in "May Open", and this is for good.

    So such a name is replaced only in texts by or about the player.
    """
    replace = partial(re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE).sub, alias)
    tournaments = [TOURNAMENTS.id_of(s) for s in streams if s.startswith(TOURNAMENTS.stream(""))]
    own_games = games.ids_of_player(connection, player)
    if len(name.replace("-", " ").split()) > 1:
        hashes = holdings.texts_in(connection, streams)
        announcements.redact(connection, streams, replace)
        calls.redact(connection, tournaments, replace)
        moderation.redact(connection, replace, None)
    else:
        # Their own announcements and calls are deleted whole.
        hashes = written.by_or_about(connection, streams, player, {player, *own_games})
        calls.redact(connection, tournaments, replace, only_games=own_games)
        moderation.redact(connection, replace, [*streams, *map(GAMES.stream, own_games)])
    chat.redact(connection, own_games, replace)
    hashes |= moderation.reasons_about(connection, player)
    found = texts.read(connection, hashes, hidden_too=True)
    naming = {digest for digest, text in found.items() if replace(text) != text}
    naming |= written.names_made_from(connection, streams, naming)
    for digest, text in texts.read(connection, naming, hidden_too=True).items():
        texts.redact(connection, digest, replace(text))
