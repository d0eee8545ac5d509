"""Records: whole streams, with the names and texts that they refer to, under one signature."""

import re
from collections.abc import Iterator

from wyps._events import store
from wyps._events.connection import Connection
from wyps._events.event import Event, Head
from wyps._events.signing import Signer
from wyps._services.audit import stages, tree
from wyps._services.competitions.leagues.state import LEAGUES
from wyps._services.competitions.series import counting
from wyps._services.competitions.series.state import SERIES
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.core import texts
from wyps._services.core.projection import Document
from wyps._services.core.refusals import NotFound, StateConflict
from wyps._services.games.state import GAMES
from wyps._services.lexicons import cache
from wyps._services.players import queries as players

RECORD_FORMAT = 1
# A series with more games than this has a record without them.
MOST_GAMES_IN_A_SERIES = 5000

_VALUE = re.compile(rb'[:,\[]"([a-z0-9-]+)"(?!:)')


def of_game(connection: Connection, id: str, signer: Signer) -> Document:
    events = _events(connection, GAMES.stream(id))
    if not events:
        raise GAMES.missing(id)
    return _signed(connection, signer, events, {})


def of_tournament(connection: Connection, id: str, signer: Signer) -> Document:
    with store.snapshot(connection):
        ids = list(_with_ties(connection, [id]))
        own, *tied = (_events(connection, TOURNAMENTS.stream(each)) for each in ids)
        games = [game for each in ids for game in _games_of(connection, each)]
        parts = {"tournaments": tied} if tied else {}
        return _signed(connection, signer, own, parts | {"games": games})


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


def of_series(connection: Connection, id: str, signer: Signer) -> Document:
    with store.snapshot(connection):
        series = SERIES.load(connection, id).state
        if counting.owed(connection, series):
            raise StateConflict("one of its tournaments is just being counted: try again")
        tied = _with_ties(connection, series.recorded())
        has_games = sum(len(each.places) for each in tied.values()) <= MOST_GAMES_IN_A_SERIES
        held = list(tied) if has_games else series.recorded()
        parts = {"tournaments": [_events(connection, TOURNAMENTS.stream(id)) for id in held]}
        if has_games:
            parts["games"] = [game for id in held for game in _games_of(connection, id)]
        return _signed(connection, signer, _events(connection, SERIES.stream(id)), parts)


def with_proofs(
    connection: Connection, record: Document, signer: Signer, tree_size: int | None
) -> Document:
    """Signed afresh, with a proof for each of its streams that the tree had at that size."""
    logs = [record, *record.get("tournaments", ()), *record.get("games", ())]
    heads = [Head(log["stream"], log["head"]["version"]) for log in logs]
    proofs = tree.proofs(connection, signer, heads, tree_size)
    if record["stream"] not in proofs:
        raise StateConflict(
            f"{record['stream']} began later than that tree: use a newer checkpoint"
        )
    return signer.sign("record", record | {"proofs": proofs})


def _with_ties(connection: Connection, ids: list[str]) -> dict[str, Tournament]:
    """These first, and then the sources and sections without which they cannot be judged."""
    found, waiting = {}, list(ids)
    for id in waiting:
        if id not in found:
            found[id] = TOURNAMENTS.load(connection, id).state
            waiting += stages.needed_by(found[id])
    return found


def _games_of(connection: Connection, id: str) -> Iterator[list[Event]]:
    tournament = TOURNAMENTS.load(connection, id).state
    # A game that was annulled for good has a result, and no place.
    for game in dict.fromkeys((*tournament.replays, *tournament.places, *tournament.results)):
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
    # A game has texts only once a moderator has ruled on it.
    if parts or events[-1].body.get("act"):
        fields["texts"] = texts.with_salts(connection, mentioned)
    # With these, the plain word file that the operator started from is enough to verify by.
    digests = {stream[0].body.get("lexicon") for stream in streams}
    if added := sorted(digest for digest in digests if digest and not cache.shipped(digest)):
        fields["stones"] = {digest: cache.load(connection, digest).stones for digest in added}
    keys = {"handovers": signer.handovers, "public_key": signer.public_key.hex()}
    return signer.sign("record", fields | keys)


def _log(events: list[Event]) -> Document:
    last = events[-1]
    return {
        "stream": last.stream,
        "head": {"version": last.version, "hash": last.hash},
        "events": [event.to_json() for event in events],
    }
