"""Fetching the events that checkpoints vouch for, and holding each stream to every signed head."""

import re
import time
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from itertools import accumulate, islice
from typing import Any, NoReturn

import msgspec

from wyps._events.event import Event, Head
from wyps._services.audit import chains, open_log
from wyps._services.audit.findings import CannotCheck, Fault, require
from wyps._services.competitions.leagues.state import LEAGUES
from wyps._services.competitions.tournaments.state import TOURNAMENTS
from wyps._services.core.decoding import MIB
from wyps._services.games.state import GAMES
from wyps._services.lexicons import cache, reading
from wyps._services.monitor.following import require_unchanged
from wyps._services.monitor.mirror import Mirror
from wyps._services.monitor.server import Denied, Down
from wyps._services.monitor.watch import Watch, progress
from wyps._services.ratings.state import RATINGS

# Up to so many streams are read from their own route, which spares the limit on large downloads.
_FEW = 20
_PAGE = 200
# Any stream but a rating's is judged in memory.
_LARGEST_STREAM = 64 * MIB
# A stream that alone gives errors for so long, while the rest of the server answers, is withheld.
_PATIENCE_SECONDS = 3600
_RECHECKED_EVENTS = 1000
_NAME = re.compile(open_log.STREAM_PATTERN)


class _Page(msgspec.Struct):
    items: list[Any]


class _Heads(msgspec.Struct):
    heads: dict[str, str | None]


@dataclass(frozen=True)
class _Gap:
    """From where a stream ends in the mirror to the furthest head that is signed."""

    held: Head
    signed: Head
    # The position of its first new head.
    since: int

    @property
    def length(self) -> int:
        return max(0, self.signed.version - self.held.version)


def fetch(watch: Watch) -> None:
    mirror = watch.mirror
    total = mirror.count_unfetched()
    with progress("Fetching", total, "streams") as bar:
        while gaps := _next_gaps(watch):
            watch.require_disk()
            in_bulk = _in_bulk(watch, gaps) if total > _FEW else {}
            with mirror.transaction():
                left = [gap for gap in gaps if not _fits(mirror, gap, in_bulk.get(gap.held.stream))]
            # The bulk is only a short cut. A server is judged by the route that everyone reads.
            for gap in left:
                _fetch_alone(watch, gap)
            bar.update(len(gaps))
    _fetch_word_lists(watch)


def _next_gaps(watch: Watch) -> list[_Gap]:
    mirror, gaps, events = watch.mirror, list[_Gap](), 0
    for stream, since in mirror.execute(
        "SELECT stream, unfetched FROM streams WHERE unfetched IS NOT NULL ORDER BY 1 LIMIT ?",
        (open_log.MOST_STREAMS,),
    ).fetchall():
        signed = mirror.execute(
            "SELECT stream, max(version), hash FROM heads WHERE stream = ? AND position >= ?",
            (stream, since),
        ).fetchone()
        gap = _Gap(mirror.head(stream), Head(*signed), since)
        if not (_NAME.fullmatch(stream) and gap.signed.version):
            finding = f"a checkpoint lists {stream[:100]!r}, which no stream can be called"
            raise watch.accusation(finding, [mirror.note_for(gap.signed)])
        if gaps and (events := events + gap.length) + gaps[0].length > open_log.MOST_EVENTS:
            break
        gaps.append(gap)
    return gaps


def _in_bulk(watch: Watch, gaps: Sequence[_Gap]) -> dict[str, list[Event]]:
    spans = [
        f"{gap.held.stream}:{gap.held.version + 1}-{gap.signed.version}"
        for gap in gaps
        if 0 < gap.length <= open_log.MOST_EVENTS
    ]
    found = defaultdict(list)
    with suppress(Down, ValueError, RecursionError):
        lines = watch.server.get("/events", of=",".join(spans)) if spans else b""
        for line in lines.split(b"\n", open_log.MOST_EVENTS)[:-1]:
            event = Event.from_bytes(line)
            found[event.stream].append(event)
    return found


def _fits(mirror: Mirror, gap: _Gap, events: list[Event] | None) -> bool:
    """Stores them if they do."""
    if not events:
        return False
    mirror.execute("SAVEPOINT stream")
    try:
        _store(mirror, gap, iter(events))
    except Fault:
        mirror.execute("ROLLBACK TO stream")
        return False
    finally:
        mirror.execute("RELEASE stream")
    return True


def _fetch_alone(watch: Watch, gap: _Gap) -> None:
    mirror, stream = watch.mirror, gap.held.stream
    try:
        with mirror.transaction():
            _store(mirror, gap, _paged(watch, gap))
            mirror.execute("DELETE FROM memory WHERE name = ?", (f"failing {stream}",))
    except Fault as fault:
        _accuse(watch, f"{stream} is not what was signed: {fault}", gap.signed, gap.held)
    except Denied as refusal:
        _accuse(watch, f"{stream} is withheld: {refusal}", gap.signed, gap.held)
    except Down as failure:
        require_unchanged(watch, mirror.note(mirror.last_number()))
        since = mirror.recall(f"failing {stream}") or time.time()
        mirror.remember(f"failing {stream}", since)
        if time.time() - since > _PATIENCE_SECONDS:
            finding = f"{stream} is withheld: for over an hour it alone has failed ({failure})"
            _accuse(watch, finding, gap.signed, gap.held)
        raise Down(f"it is up, but does not give {stream}: {failure}") from failure


def _paged(watch: Watch, gap: _Gap) -> Iterator[Event]:
    head, size = gap.held, 0
    is_limited = not head.stream.startswith(RATINGS.stream(""))
    while (wanted := min(_PAGE, gap.signed.version - head.version)) > 0:
        watch.require_disk()
        path = f"/streams/{head.stream}"
        page = watch.server.json(_Page, path, start=head.version + 1, limit=wanted)
        require(page.items, f"it ends at event {head.version}, and not at {gap.signed.version}")
        for fields in page.items[:wanted]:
            event = chains.event_after(head, fields)
            head, size = event.head, size + len(event.hashed_bytes)
            if is_limited and size > _LARGEST_STREAM:
                raise CannotCheck(f"{head.stream} is larger than {_LARGEST_STREAM // MIB} MiB")
            yield event


def _store(mirror: Mirror, gap: _Gap, events: Iterator[Event]) -> None:
    """Raises Fault, and then the caller rolls back."""
    stream, last = gap.held.stream, gap.held
    is_rating, is_only_moves = stream.startswith(RATINGS.stream("")), True

    def rows() -> Iterator[tuple[object, ...]]:
        nonlocal last, is_only_moves
        for event in events:
            is_next = (event.version, event.previous) == (last.version + 1, last.hash)
            require(is_next and event.version <= gap.signed.version, "its chain is broken")
            require(0 <= event.time < 2**53, f"event {event.version} is dated impossibly")
            game = None
            if event.type != "move-played":
                is_only_moves, body = False, _body(event)
                _note_mentions(mirror, stream, body)
                game = body.get("game") if is_rating else None
            last, text = event.head, event.hashed_bytes.decode(errors="replace")
            yield stream, event.version, event.time, game, event.hash, text

    while batch := list(islice(rows(), _PAGE)):
        mirror.execute_many("INSERT INTO log VALUES (?, ?, ?, ?, ?, ?)", batch)
    unmatched = mirror.value(
        "SELECT min(version) FROM heads LEFT JOIN log USING (stream, version)"
        " WHERE stream = ? AND position >= ? AND log.hash IS NOT heads.hash",
        stream,
        gap.since,
    )
    require(unmatched is None, f"event {unmatched} is not the one that a checkpoint shows")
    mirror.execute(
        "UPDATE streams SET unfetched = NULL, to_judge = 1, to_compare = ? WHERE stream = ?",
        (not stream.startswith(GAMES.stream("")), stream),
    )
    if not is_only_moves:
        _judge_again(
            mirror, mirror.value("SELECT tournament FROM streams WHERE stream = ?", stream)
        )


def _body(event: Event) -> dict[str, str]:
    """Its short strings. Whether it is well formed is judged later."""
    with suppress(ValueError, RecursionError):
        return {k: v for k, v in event.body.items() if isinstance(v, str) and len(v) <= 64}
    return {}


def _note_mentions(mirror: Mirror, stream: str, body: dict[str, str]) -> None:
    """What must be fetched or judged again on account of an event."""
    if stream.startswith(RATINGS.stream("")):
        _judge_again(mirror, GAMES.stream(body.get("game", "")))
    if stream.startswith(TOURNAMENTS.stream("")) and (id := body.get("league")):
        query = "UPDATE streams SET league = ? WHERE stream = ?"
        mirror.execute(query, (LEAGUES.stream(id), stream))
    if not stream.startswith(GAMES.stream("")):
        return
    for player in filter(None, (body.get("black"), body.get("white"))):
        mirror.execute(
            "INSERT INTO names (id) VALUES (?) ON CONFLICT (id) DO UPDATE SET is_stale = 1",
            (player,),
        )
    if id := body.get("tournament"):
        query = "UPDATE streams SET tournament = coalesce(tournament, ?) WHERE stream = ?"
        mirror.execute(query, (TOURNAMENTS.stream(id), stream))
    digest = body.get("lexicon", "")
    if re.fullmatch("[0-9a-f]{64}", digest) and not cache.shipped(digest):
        mirror.execute("INSERT OR IGNORE INTO word_lists (hash) VALUES (?)", (digest,))


def _judge_again(mirror: Mirror, stream: str | None) -> None:
    mirror.execute("UPDATE streams SET to_judge = 1 WHERE stream = ?", (stream,))


def _fetch_word_lists(watch: Watch) -> None:
    mirror = watch.mirror
    for digest in mirror.column("SELECT hash FROM word_lists WHERE text IS NULL"):
        watch.require_disk()
        # Without it, its games are reported as unchecked. A later release may ship it.
        with suppress(Denied):
            text = watch.server.get(f"/lexicons/{digest}/file", reading.LARGEST_FILE)
            if sha256(text).hexdigest() != digest:
                finding = f"its word list {digest} is not the one that its games name"
                raise watch.accusation(finding, [mirror.note(mirror.last_number())])
            row = (text.decode(errors="replace"), digest)
            mirror.execute("UPDATE word_lists SET text = ? WHERE hash = ?", row)


def _accuse(watch: Watch, finding: str, *heads: Head) -> NoReturn:
    mirror = watch.mirror
    require_unchanged(watch, mirror.note(mirror.last_number()))
    signed = {head: note for head in heads if (note := mirror.note_for(head))}
    denials = (found for head, note in signed.items() for found in watch.denial(note, head))
    raise watch.accusation(finding, [*signed.values()][:1], *denials)


def recheck(watch: Watch, *, everything: bool) -> None:
    """That the server still holds old streams: one request's worth, in turn, or all of them."""
    mirror = watch.mirror
    total = mirror.value("SELECT count(*) FROM streams") if everything else 1
    with progress("Asking again", total, "streams") as bar:
        while total > 0 and (heads := _next_heads(mirror)):
            spans = (f"{h.stream}:{h.version - _length(h) + 1}-{h.version}" for h in heads)
            said = watch.server.json(_Heads, "/heads", of=",".join(spans)).heads
            for head in heads:
                if said.get(head.stream) != head.hash:
                    _accuse(watch, f"{head.stream} has changed since it was mirrored", head)
            mirror.remember("rechecked", heads[-1].stream)
            total -= len(heads)
            bar.update(len(heads))


def _length(head: Head) -> int:
    return min(head.version, _RECHECKED_EVENTS)


def _next_heads(mirror: Mirror) -> list[Head]:
    streams = mirror.in_turn("streams", "stream", open_log.MOST_STREAMS, "rechecked")
    heads = [*map(mirror.head, streams)]
    return heads[: bisect_right([*accumulate(map(_length, heads))], open_log.MOST_EVENTS)]
