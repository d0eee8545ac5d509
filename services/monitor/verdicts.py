"""Judging the streams that have changed in a mirror, with the audit's own code."""

import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Literal

from wyps._services.audit import judging
from wyps._services.audit.findings import CannotCheck, require
from wyps._services.core.streams import UnknownEvent
from wyps._services.games.state import GAMES
from wyps._services.monitor import ladder
from wyps._services.monitor.ladder import LadderResult
from wyps._services.monitor.mirror import Mirror
from wyps._services.monitor.watch import progress
from wyps._services.ratings.state import RATINGS

_STREAMS_IN_A_PART = 100
_PARTS_AT_A_TIME = 200
# Fewer streams are judged sooner than a process starts.
_WORTH_PROCESSES = 1000
# Workers rate games in order. So one is overdue when a game that ended this much later is rated.
_RATING_GRACE_MS = 3_600_000
_MOST_UNCHECKED = 10


@dataclass(frozen=True)
class Verdict:
    kind: Literal["good", "bad", "unrated", "unchecked"]
    reason: str | None = None
    # The version at which it is good.
    passed: int = 0
    on_the_ladder: LadderResult = field(default_factory=LadderResult)


@dataclass
class Judged:
    streams: int = 0
    # Both are judged again in the next pass.
    unrated: int = 0
    unchecked: list[str] = field(default_factory=list)


def judge(mirror: Mirror, processes: int, judged: Judged) -> None:
    total = mirror.value("SELECT count(*) FROM streams WHERE to_judge")
    judged.unrated, judged.unchecked = 0, []
    judge_part = partial(_verdicts, mirror.folder, _rated_until(mirror) - _RATING_GRACE_MS)
    with ExitStack() as scope, progress("Judging", total, "streams") as bar:
        pool = None
        if processes > 1 and total > _WORTH_PROCESSES:
            # Not forked, since an open SQLite file must not be carried into a child.
            ignoring = (signal.SIGINT, signal.SIG_IGN)
            pool = ProcessPoolExecutor(processes, get_context("spawn"), signal.signal, ignoring)
            scope.callback(pool.shutdown, cancel_futures=True)
        for parts in _parts(mirror):
            for verdicts in pool.map(judge_part, parts) if pool else map(judge_part, parts):
                _record(mirror, verdicts, judged)
                bar.update(len(verdicts))


def _parts(mirror: Mirror) -> Iterator[list[list[str]]]:
    query = "SELECT stream FROM streams WHERE to_judge AND stream > ? ORDER BY 1 LIMIT ?"
    after, size = "", _STREAMS_IN_A_PART
    while streams := mirror.column(query, after, size * _PARTS_AT_A_TIME):
        yield [streams[at : at + size] for at in range(0, len(streams), size)]
        after = streams[-1]


def _record(mirror: Mirror, verdicts: dict[str, Verdict], judged: Judged) -> None:
    with mirror.transaction():
        for stream, verdict in verdicts.items():
            is_pending = verdict.kind in ("unrated", "unchecked")
            fault = verdict.reason if verdict.kind == "bad" else None
            mirror.execute(
                "UPDATE streams SET to_judge = ?, fault = ?, passed = ?,"
                " winner = ?, loser = ?, stands_since = ? WHERE stream = ?",
                (is_pending, fault, verdict.passed, *verdict.on_the_ladder, stream),
            )
            judged.streams += 1
            judged.unrated += verdict.kind == "unrated"
            if verdict.kind == "unchecked" and len(judged.unchecked) < _MOST_UNCHECKED:
                judged.unchecked.append(f"{stream}: {verdict.reason}")


def _rated_until(mirror: Mirror) -> int:
    """When the result came that the workers rated last. A mirror cannot see their jobs."""
    query = "SELECT game, time FROM log WHERE game IS NOT NULL ORDER BY time DESC LIMIT 1"
    game, time = mirror.execute(query).fetchone() or ("", 0)
    query = "SELECT max(time) FROM log WHERE stream = ? AND time <= ?"
    return mirror.value(query, GAMES.stream(game), time) or 0


def _verdicts(folder: Path, overdue: int, streams: Sequence[str]) -> dict[str, Verdict]:
    with closing(Mirror(folder)) as mirror, mirror.transaction():
        return {stream: _verdict(mirror, stream, overdue) for stream in streams}


def _verdict(mirror: Mirror, stream: str, overdue: int) -> Verdict:
    verdict = _judged(mirror, stream, is_due=False)
    if verdict.kind == "bad" and stream.startswith(GAMES.stream("")):
        is_recent = mirror.value("SELECT max(time) FROM log WHERE stream = ?", stream) >= overdue
        if is_recent and _judged(mirror, stream, is_due=True).kind == "good":
            return Verdict("unrated")
    return verdict


def _judged(mirror: Mirror, stream: str, *, is_due: bool) -> Verdict:
    passed = mirror.value("SELECT passed FROM streams WHERE stream = ?", stream)
    is_rating = stream.startswith(RATINGS.stream(""))
    events = mirror.rating_from(stream, passed) if is_rating else mirror.events(stream)
    try:
        replayed = judging.judged(mirror, stream, events, lambda _: is_due, passed)
        dangling = mirror.value(
            "SELECT min(version) FROM log WHERE stream = ? AND version > ? AND game IS NOT NULL"
            " AND NOT EXISTS (SELECT 1 FROM streams WHERE stream = 'game/' || game)",
            stream,
            passed,
        )
        require(dangling is None, f"event {dangling} rates a game that is missing")
    except judging.FAULTS as fault:
        # A server may run a later release than its monitor, and that is no fraud.
        for cause in (fault, fault.__cause__):
            if isinstance(cause, CannotCheck | UnknownEvent):
                return Verdict("unchecked", str(cause)[:500])
        return Verdict("bad", str(fault)[:500])
    except (TypeError, AttributeError, AssertionError, ArithmeticError, RecursionError) as error:
        return Verdict("unchecked", f"judging it failed with {error!r:.200}")
    return Verdict("good", None, replayed.head.version, ladder.result_of(mirror, replayed.state))
