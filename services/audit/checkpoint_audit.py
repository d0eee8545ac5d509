"""Auditing the checkpoints, and holding the log to every head that they promise."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from wyps._events import notes, store, unsigned_heads
from wyps._events.connection import Connection
from wyps._events.event import Head
from wyps._services.audit import checkpoints, signatures
from wyps._services.audit.checkpoints import Checkpoint
from wyps._services.audit.findings import counted
from wyps._services.audit.streams import Tally
from wyps._services.core import keys
from wyps._services.games.past import written_time


@dataclass(frozen=True)
class Evidence:
    """What comes from outside the database."""

    pins: Collection[str]
    # Notes, by the file that each was kept in.
    kept: Mapping[str, str]


def audit(connection: Connection, evidence: Evidence) -> Tally:
    """The heads go through a temporary table, so that their number costs no memory."""
    tally, published = Tally(), keys.published(connection)
    known = {bytes.fromhex(key["public_key"]) for key in published}
    known |= {bytes.fromhex(pin) for pin in evidence.pins if len(pin) == 64}
    handovers = (key["handover"] for key in published)
    trusted = signatures.trusted(evidence.pins, known, handovers) if evidence.pins else known
    connection.execute(
        'CREATE TEMPORARY TABLE promised (stream text COLLATE "C", version integer, hash text,'
        " source text) ON COMMIT DROP"
    )
    connection.execute(
        f"INSERT INTO promised SELECT *, 'its append' FROM {unsigned_heads.ALL_SQL} AS unsigned"
    )
    restores = _follow_the_chain(connection, known, trusted, tally)
    for file, note in evidence.kept.items():
        _hold_against(connection, file, note, known, restores, tally)
    connection.execute("ANALYZE promised")
    tally.faults += _broken_promises(connection)
    return tally


def _follow_the_chain(
    connection: Connection, known: set[bytes], trusted: set[bytes], tally: Tally
) -> list[Checkpoint]:
    """Gives the notices of restores."""
    restores, untrusted, last, previous = [], [], 0, None
    with connection.cursor("checkpoints") as rows:
        rows.itersize = 8
        for number, note in rows.execute("SELECT number, note FROM checkpoints ORDER BY number"):
            name = f"checkpoint {number}"
            if (checkpoint := _read(note, known)) is None or checkpoint.number != number:
                tally.faults.append((name, "it has been altered, or is signed by an unknown key"))
            else:
                if number != last + 1:
                    tally.faults.append((f"checkpoint {last + 1}", "it is missing"))
                elif checkpoint.previous != previous:
                    tally.faults.append((name, "it does not follow the one that is stored before"))
                if trusted != known and not notes.is_signed(note, trusted):
                    untrusted.append(number)
                _promise(connection, checkpoint.heads, name)
                if checkpoint.restored is not None:
                    restores.append(checkpoint)
                    tally.remarks.append(
                        f"On {written_time(checkpoint.time)} the store was restored from a backup "
                        f"of {written_time(checkpoint.restored)}, as {name} announces. "
                        "What happened in between is lost."
                    )
            last, previous = number, checkpoints.hash_of(note)
    if untrusted:
        reason = f"it is not signed by a key that is trusted ({len(untrusted):,} such in all)"
        tally.faults.append((f"checkpoint {untrusted[0]}", reason))
    tally.remarks.append(f"The store has {counted(last, 'signed checkpoint')}.")
    return restores


def _read(note: str, public_keys: set[bytes]) -> Checkpoint | None:
    try:
        return Checkpoint.from_note(note) if notes.is_signed(note, public_keys) else None
    except ValueError:
        return None


def _hold_against(
    connection: Connection,
    file: str,
    note: str,
    known: set[bytes],
    restores: Sequence[Checkpoint],
    tally: Tally,
) -> None:
    if (kept := _read(note, known)) is None:
        tally.faults.append((file, "it has been altered, or none of this store's keys signed it"))
        return
    what = f"checkpoint {kept.number} of {written_time(kept.time)}"
    if checkpoints.hash_of(
        checkpoints.stored(connection, kept.number) or ""
    ) == checkpoints.hash_of(note):
        tally.remarks.append(f"{file} is the store's {what}. Anything newer it does not cover.")
        return
    for notice in restores:
        if notice.could_have_lost(kept):
            tally.remarks.append(
                f"{file} is {what}, which the restore in checkpoint {notice.number} lost. "
                "So it vouches for nothing here: use a copy from before that backup."
            )
            return
    tally.faults.append((file, f"the store has lost or replaced this {what}"))
    _promise(connection, kept.heads, file)


def _promise(connection: Connection, heads: Sequence[Head], source: str) -> None:
    with connection.cursor().copy("COPY promised FROM STDIN") as copy:
        for head in heads:
            copy.write_row((head.stream, head.version, head.hash, source))


def _broken_promises(connection: Connection) -> Iterator[tuple[str, str]]:
    for stream, version, source, last in connection.execute(
        f"""
        SELECT DISTINCT ON (stream) stream, version, source, {store.version_sql("promised.stream")}
        FROM promised LEFT JOIN {store.HEADS_SQL} AS stored USING (stream, version)
        WHERE stored.hash IS DISTINCT FROM promised.hash ORDER BY stream, version
        """
    ):
        if last == 0:
            yield (
                stream,
                f"it has been deleted: {source} shows that it had {counted(version, 'event')}",
            )
        elif last < version:
            yield stream, f"event {last + 1} has been deleted: {source} shows event {version}"
        else:
            yield stream, f"event {version} is not the one that {source} shows"
    for stream, covered in connection.execute(
        f"""
        SELECT stream, coalesce(covered, 0) FROM (
            SELECT stream, max(version) AS last FROM {store.HEADS_SQL} AS heads GROUP BY stream
        ) AS stored
        LEFT JOIN (SELECT stream, max(version) AS covered FROM promised GROUP BY stream) AS signed
        USING (stream) WHERE last > coalesce(covered, 0) ORDER BY stream
        """
    ):
        yield stream, f"event {covered + 1} is in no checkpoint, and the platform did not append it"
