"""A game's whole log, with the players' names, under the server's signature."""

from events import store
from events.connection import Connection
from events.event import Head
from events.signing import Signer
from services.core.projection import Document
from services.games.state import GAMES
from services.players import commands as players

RECORD_FORMAT = 1


def record_of(connection: Connection, id: str, signer: Signer) -> Document:
    events = list(store.read(connection, Head(GAMES.stream(id))))
    if not events:
        raise GAMES.missing(id)
    seats = (event.body.get(field) for event in events for field in ("black", "white"))
    return signer.sign(
        "record",
        {
            "format": RECORD_FORMAT,
            "stream": GAMES.stream(id),
            "players": dict(sorted(players.names_of(connection, seats).items())),
            "events": [event.to_json() for event in events],
            "public_key": signer.public_key.hex(),
        },
    )
