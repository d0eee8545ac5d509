"""Verifying a record with no server, and saying in plain words what that establishes."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from wyps._events.event import Event
from wyps._events.signing import key_id
from wyps._services.audit import (
    chains,
    games,
    inclusion,
    leagues,
    series_records,
    signatures,
    stages,
    tournaments,
    wording,
)
from wyps._services.audit.findings import CannotCheck, Fault, Report, require
from wyps._services.audit.proceedings import Played, Proceedings
from wyps._services.audit.records import RECORD_FORMAT
from wyps._services.audit.signatures import Signed
from wyps._services.competitions.tournaments.state import TOURNAMENTS
from wyps._services.core.texts import is_text_of
from wyps._services.games.past import Step
from wyps._services.games.state import GAMES
from wyps._services.lexicons import cache

Log = Mapping[str, Any]


@dataclass
class _Parts:
    """The streams beside a record's own, each judged when it is first called for."""

    waiting: dict[str, Log]
    processes: int
    games: dict[str, Sequence[Step]] = field(default_factory=dict)

    def game(self, id: str) -> Played | None:
        if (log := self.waiting.pop(GAMES.stream(id), None)) is None:
            return None
        steps = self.games[GAMES.stream(id)] = games.judged(chains.events_of(log))
        chains.check_head(log)
        return Played.from_steps(steps)

    def tournament(self, id: str) -> Proceedings | None:
        if (log := self.waiting.pop(TOURNAMENTS.stream(id), None)) is None:
            return None
        found = tournaments.judged(chains.events_of(log), self.game, self.processes)
        chains.check_head(log)
        return found


def verify(
    record: Log,
    receipts: Sequence[Signed] = (),
    pins: Collection[str] = (),
    processes: int = 1,
    checkpoints: Sequence[str] = (),
) -> Report:
    """Raises Fault for the first thing that is wrong."""
    parts = _Parts(_logs_beside(record), processes)
    try:
        found = _judged(record, parts)
    except CannotCheck:
        # Unless it is as the server signed it, what it seems to need may be a forger's work.
        for log in (record, *_logs_beside(record).values()):
            list(chains.events_of(log))
            chains.check_head(log)
        signatures.keys_of(record)
        raise
    chains.check_head(record)
    require(not parts.waiting, f"{min(parts.waiting, default='')} is no part of {record['stream']}")
    keys = signatures.keys_of(record)
    voice = wording.Voice(_names(record), _texts(record))
    _check_stones(record)

    report = wording.report_on(found, parts.games, voice, record.get("season"))
    if pins:
        report.established.append(signatures.check_pins(record, keys, pins))
    else:
        report.established.append(f"The record is as key {key_id(keys[-1])} signed it.")
        report.unchecked.append(
            f"Whose key that is. It came with the record ({keys[-1].hex()}): compare it with "
            "the server's /api/v1/keys, or pin it with --key."
        )
    keys += [bytes.fromhex(pin) for pin in pins if len(pin) == 64]
    report.established += [
        signatures.check_receipt(receipt, keys, parts.games, voice.names) for receipt in receipts
    ]
    inclusion.check(record, [record, *_logs_beside(record).values()], keys, checkpoints, report)
    if not receipts:
        report.unchecked.append(
            "That the server never told another story: hold a move's receipt against it "
            "with --receipt."
        )
    return report


@dataclass(frozen=True)
class RecordedGame:
    id: str
    log: Log
    record: Log

    def judged(self) -> tuple[list[Step], dict[str, str]]:
        """Its steps and its players' names, if it is as it was signed."""
        steps = games.judged(chains.events_of(self.log))
        chains.check_head(self.log)
        signatures.keys_of(self.record)
        return steps, _names(self.record)


def games_in(record: Log) -> list[RecordedGame]:
    logs = {str(record.get("stream")): record} | _logs_beside(record)
    return [
        RecordedGame(GAMES.id_of(stream), log, record)
        for stream, log in logs.items()
        if stream.startswith(GAMES.stream(""))
    ]


def _judged(record: Log, parts: _Parts) -> wording.Found:
    if record.get("format") != RECORD_FORMAT:
        raise CannotCheck(f"this release reads only records in format {RECORD_FORMAT}")
    stream, events = record.get("stream"), chains.events_of(record)
    match str(stream).partition("/")[0]:
        case "game":
            steps = parts.games[str(stream)] = games.judged(events)
            return steps
        case "tournament":
            cup = tournaments.judged(events, parts.game, parts.processes)
            _judge_ties(cup, record, parts)
            return cup
        case "league":
            season = record.get("season")
            if not isinstance(season, int):
                raise Fault("the record does not say which season it holds")
            found = leagues.judged(events, parts.tournament, season)
            chains.check_head(record)
            require(found.divisions, f"the league has had no season {season}")
            return found
        case "series":
            return series_records.judged(record, parts.waiting, partial(_judge_part, record, parts))
    raise CannotCheck("this release verifies only games, tournaments, seasons and series")


def _judge_part(record: Log, parts: _Parts, id: str) -> None:
    """A tournament of a series, unless it has passed already as a stage of another."""
    if found := parts.tournament(id):
        _judge_ties(found, record, parts)


def _judge_ties(found: Proceedings, record: Log, parts: _Parts) -> None:
    """Its sources and sections must pass as their own records would, and theirs in turn."""
    logs = {found.head.stream: record} | _logs_beside(record)

    def events_of(id: str) -> list[Event]:
        log = logs.get(TOURNAMENTS.stream(id))
        return list(chains.events_of(log)) if log else []

    waiting = [found]
    while waiting:
        if needed := stages.needed_by((each := waiting.pop(0)).state):
            tied = list(filter(None, map(parts.tournament, needed)))
            stages.judge_ties(each.state.id, events_of)
            found.tied += tied
            waiting += tied
    stages.judge_together([each.state for each in (found, *found.tied)])


def _logs_beside(record: Log) -> dict[str, Log]:
    logs: dict[str, Log] = {}
    for name in ("tournaments", "games"):
        part = record.get(name, [])
        require(isinstance(part, list), f"the record's {name} are not a list")
        for log in part:
            stream = log.get("stream") if isinstance(log, dict) else None
            require(isinstance(stream, str), f"one of the record's {name} names no stream")
            require(stream not in logs, f"the record holds {stream} twice")
            logs[log["stream"]] = log
    return logs


def _names(record: Log) -> dict[str, str]:
    names = record.get("players")
    if isinstance(names, dict) and all(isinstance(name, str) for name in names.values()):
        return names
    raise Fault("the record does not name its players")


def _texts(record: Log) -> dict[str, str]:
    try:
        texts = {
            digest: (t["salt"], t["text"] + "") for digest, t in record.get("texts", {}).items()
        }
        for digest, (salt, text) in texts.items():
            is_right = is_text_of(digest, None if salt is None else bytes.fromhex(salt), text)
            require(is_right, f"the text {text!r:.60} is not the one that its event hashed")
    except (AttributeError, KeyError, TypeError, ValueError):
        raise Fault("the record's texts cannot be read") from None
    return {digest: text for digest, (_, text) in texts.items()}


def _check_stones(record: Log) -> None:
    stones = record.get("stones", {})
    require(isinstance(stones, dict), "the record's stones cannot be read")
    for digest, listed in stones.items():
        lexicon = cache.at_hand(digest)
        require(lexicon and lexicon.stones == listed, "the record's stones are not its word list's")
