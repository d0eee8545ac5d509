"""Taking a mirror back to where a restored platform resumes, and saying what was lost."""

from wyps._services.audit import tlog
from wyps._services.audit.checkpoints import Checkpoint
from wyps._services.audit.findings import counted
from wyps._services.games.past import written_time
from wyps._services.monitor.mirror import Mirror

_MOST_LISTED = 10


def go_back(mirror: Mirror, number: int, notice: str) -> None:
    """To this checkpoint. Later events are set aside, though the backup may hold some of them."""
    values = {"size": mirror.size_at(number), "notice": tlog.origin_of(notice), "number": number}
    changed = "stream IN (SELECT stream FROM heads WHERE position >= :size)"
    later = (
        f"{changed} AND version > (SELECT coalesce(max(version), 0) FROM heads"
        " WHERE heads.stream = log.stream AND position < :size)"
    )
    for statement in (
        f"INSERT INTO lost SELECT :notice, stream, version, hash, canonical FROM log WHERE {later}",
        f"UPDATE streams SET to_judge = 1, to_compare = 1, passed = 0 WHERE {changed}"
        f" OR stream IN (SELECT tournament FROM streams WHERE {changed})"
        f" OR stream IN (SELECT 'game/' || game FROM log WHERE {later})",
        f"DELETE FROM log WHERE {later}",
        "UPDATE streams SET unfetched = NULL WHERE unfetched >= :size",
        f"DELETE FROM streams WHERE {changed} AND NOT EXISTS ("
        " SELECT 1 FROM heads WHERE heads.stream = streams.stream AND position < :size)",
        "DELETE FROM heads WHERE position >= :size",
        "DELETE FROM notes WHERE number > :number",
    ):
        mirror.execute(statement, values)
    mirror.remember("closed " + tlog.origin_of(notice), mirror.recall("tree"))
    mirror.remember("tree", None)
    mirror.remember("unsettled", 1)


def settle(mirror: Mirror) -> None:
    """Once the mirror has caught up: what has come back was not lost."""
    if not mirror.recall("unsettled"):
        return
    mirror.execute(
        "DELETE FROM lost WHERE hash ="
        " (SELECT hash FROM log WHERE log.stream = lost.stream AND log.version = lost.version)"
    )
    for notice in mirror.column("SELECT DISTINCT notice FROM lost"):
        query = "SELECT canonical FROM lost WHERE notice = ? ORDER BY stream, version"
        with (mirror.folder / _file_for(notice)).open("w", encoding="utf-8") as file:
            file.writelines(f"{text}\n" for (text,) in mirror.execute(query, (notice,)))
    mirror.remember("unsettled", None)


def _file_for(origin: str) -> str:
    # A hash that was worked out here, and no word of the server's.
    return f"lost-{origin.removeprefix(tlog.ORIGIN_PREFIX)}.jsonl"


def report(mirror: Mirror) -> list[str]:
    lines = []
    for note in mirror.notices():
        notice, origin = Checkpoint.from_note(note), tlog.origin_of(note)
        closed = mirror.recall(f"closed {origin}")
        old_tree = f"the tree {closed.split()[0]}" if closed else "its tree"
        lines.append(
            f"On {written_time(notice.time)} the platform was restored from a backup of "
            f"{written_time(notice.restored or 0)}, as checkpoint {notice.number} announces. That "
            f"closed {old_tree} and began {origin}."
        )
        lines += _losses(mirror, origin)
    return lines


def _losses(mirror: Mirror, origin: str) -> list[str]:
    query = "SELECT count(*), count(DISTINCT stream) FROM lost WHERE notice = ?"
    events, streams = mirror.execute(query, (origin,)).fetchone()
    if not events:
        return ["What happened in between is lost. This mirror had seen none of it."]
    listed = mirror.execute(
        "SELECT stream, min(version), max(version) FROM lost WHERE notice = ?"
        " GROUP BY stream ORDER BY stream LIMIT ?",
        (origin, _MOST_LISTED),
    )
    return [
        f"It lost {counted(events, 'event')} of {counted(streams, 'stream')} that this mirror had "
        f"seen. They are kept in {mirror.folder / _file_for(origin)}.",
        *(f"  {stream}: events {first} to {last}" for stream, first, last in listed),
        *([f"  and {streams - _MOST_LISTED:,} more"] if streams > _MOST_LISTED else []),
    ]
