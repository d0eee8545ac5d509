"""Records: whole streams, with the names and texts that they refer to, under one signature."""

import re
from collections.abc import Iterator

from events import store
from events.connection import Connection
from events.event import Event, Head
from events.signing import Signer
from services.core import texts
from services.core.projection import Document
from services.core.refusals import NotFound
from services.games.state import GAMES
from services.leagues.state import LEAGUES
from services.lexicons import shelf
from services.players import commands as players
from services.tournaments.state import TOURNAMENTS

RECORD_FORMAT = 1

_VALUE = re.compile(rb'[:,\[]"([a-z0-9-]+)"(?!:)')


def of_game(connection: Connection, id: str, signer: Signer) -> Document:
    events = _events(connection, GAMES.stream(id))
    if not events:
        raise GAMES.missing(id)
    return _signed(connection, signer, events, {})


def of_tournament(connection: Connection, id: str, signer: Signer) -> Document:
    with store.snapshot(connection):
        games = [*_games_of(connection, id)]
        events = _events(connection, TOURNAMENTS.stream(id))
        return _signed(connection, signer, events, {"games": games})


def of_season(connection: Connection, id: str, season: int, signer: Signer) -> Document:
    with store.snapshot(connection):
        seasons = LEAGUES.load(connection, id).state.seasons
        if not 1 <= season <= len(seasons):
            raise NotFound(f"this league has had no season {season}")
        ids = [division.tournament for division in seasons[season - 1].divisions]
        parts = {
            "tournaments": [_events(connection, TOURNAMENTS.stream(id)) for id in ids],
            "games": [game for id in ids for game in _games_of(connection, id)],
        }
        events = _events(connection, LEAGUES.stream(id))
        return _signed(connection, signer, events, parts, season=season)


def _games_of(connection: Connection, id: str) -> Iterator[list[Event]]:
    tournament = TOURNAMENTS.load(connection, id).state
    for game in (*tournament.replays, *tournament.places):
        if not (events := _events(connection, GAMES.stream(game))):
            raise store.BrokenChain(GAMES.stream(game), 1)
        yield events


def _events(connection: Connection, stream: str) -> list[Event]:
    return list(store.read(connection, Head(stream)))


def _signed(
    connection: Connection,
    signer: Signer,
    events: list[Event],
    parts: dict[str, list[list[Event]]],
    **more: object,
) -> Document:
    streams = [events, *(stream for part in parts.values() for stream in part)]
    # Whatever in a body is a player's id or a text's hash, in any type of event, now or later.
    mentioned = {
        value.decode()
        for stream in streams
        for event in stream
        for value in _VALUE.findall(bytes(event.raw_body))
    }
    fields = {
        "format": RECORD_FORMAT,
        **more,
        "players": dict(sorted(players.names_of(connection, mentioned).items())),
        **_log(events),
        **{name: [*map(_log, part)] for name, part in parts.items()},
    }
    if parts:
        fields["texts"] = texts.with_salts(connection, mentioned)
    # With these, the plain word file that the operator started from is enough to verify by.
    digests = {stream[0].body.get("lexicon") for stream in streams}
    if added := sorted(digest for digest in digests if digest and not shelf.shipped(digest)):
        fields["stones"] = {digest: shelf.load(connection, digest).stones for digest in added}
    keys = {"handovers": signer.handovers, "public_key": signer.public_key.hex()}
    return signer.sign("record", fields | keys)


def _log(events: list[Event]) -> Document:
    last = events[-1]
    return {
        "stream": last.stream,
        "head": {"version": last.version, "hash": last.hash},
        "events": [event.to_json() for event in events],
    }
