"""Checkpoints: signed lists of the heads that changed, each linked to the one before."""

import re
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Self

from wyps._events import notes, store, unsigned_heads
from wyps._events.connection import Connection, now
from wyps._events.event import Head
from wyps._events.signing import Signer
from wyps._services.core import keys

MOST_HEADS = 10_000
# A checkpoint is dated a moment before it commits, so a backup can miss one that is older.
_COMMIT_MS = 60_000
_PAGE, _PAGE_BYTES = 1000, 1 << 20

_HEADING = re.compile(
    r"wyps checkpoint v1\nnumber (\d{1,9})\ntime (\d{1,14})\nprevious (none|[0-9a-f]{64})\n"
    r"(?:restored (\d{1,14})\n)?"
)
_HEAD = re.compile(r"head (\S+) (\d{1,9}) ([0-9a-f]{64})")


@dataclass(frozen=True)
class Checkpoint:
    number: int
    time: int
    previous: str | None
    # If the store has just been restored: when the backup was made.
    restored: int | None
    heads: tuple[Head, ...]

    @classmethod
    def from_note(cls, note: str) -> Self:
        """Raises ValueError. It does not check the signature."""
        text, _ = notes.split(note)
        heading = _HEADING.match(text)
        if not heading:
            raise ValueError("its text is not a checkpoint's")
        number, time, previous, restored = heading.groups()
        return cls(
            int(number),
            int(time),
            None if previous == "none" else previous,
            int(restored) if restored else None,
            tuple(map(head_in, text[heading.end() :].splitlines())),
        )

    @property
    def text(self) -> str:
        return (
            f"wyps checkpoint v1\nnumber {self.number}\ntime {self.time}\n"
            f"previous {self.previous or 'none'}\n"
            + ("" if self.restored is None else f"restored {self.restored}\n")
            + "".join(f"{line_of(head)}\n" for head in self.heads)
        )

    def could_have_lost(self, other: "Checkpoint") -> bool:
        """Whether this announces a restore, and the other was signed between the backup and it."""
        if self.restored is None or self.number > other.number:
            return False
        return self.restored - _COMMIT_MS <= other.time <= self.time


def line_of(head: Head) -> str:
    return f"head {head.stream} {head.version} {head.hash}"


def head_in(line: str) -> Head:
    if not (found := _HEAD.fullmatch(line)):
        raise ValueError("its text is not a checkpoint's")
    return Head(found[1], int(found[2]), found[3])


def hash_of(note: str) -> str:
    """Of its text alone, so that anyone may add a signature."""
    return sha256(f"{note.rpartition(chr(10) * 2)[0]}\n".encode()).hexdigest()


def stored(connection: Connection, number: int) -> str | None:
    row = connection.execute("SELECT note FROM checkpoints WHERE number = %s", (number,)).fetchone()
    return row[0] if row else None


def page_from(connection: Connection, number: int) -> list[str]:
    """This one and those after it, as many as are quick to read."""
    rows = connection.execute(
        """
        SELECT note FROM (
            SELECT number, note, sum(octet_length(note)) OVER (ORDER BY number) AS bytes
            FROM checkpoints WHERE number >= %s ORDER BY number LIMIT %s
        ) AS counted WHERE bytes - octet_length(note) < %s ORDER BY number
        """,
        (number, _PAGE, _PAGE_BYTES),
    )
    return [note for (note,) in rows.fetchall()]


def restore_notices(connection: Connection) -> list[int]:
    # The condition is that of the index `restore_notices`.
    rows = connection.execute(
        "SELECT number FROM checkpoints WHERE strpos(substr(note, 1, 160), E'\\nrestored ') > 0"
    )
    return sorted(number for (number,) in rows.fetchall())


def bring_up_to_date(connection: Connection, data: Path) -> str:
    """Sign all that has been appended, and give the latest checkpoint."""
    signer, is_behind = keys.signer_in(data), True
    while is_behind:
        note, is_behind = _sign_next(connection, signer)
    _keep_a_copy(connection, data, note)
    return note


def announce_restore(connection: Connection, signer: Signer, backup_time: int) -> str:
    """Say, in the chain of checkpoints, that history resumes from a backup of that time."""
    return _sign_next(connection, signer, backup_time)[0]


def _sign_next(
    connection: Connection, signer: Signer, restored: int | None = None
) -> tuple[str, bool]:
    """The latest checkpoint, which is new if anything is; and whether more heads may be waiting."""
    with connection.transaction():
        store.lock(connection, "checkpoints")
        number, last = connection.execute(
            "SELECT number, note FROM checkpoints ORDER BY number DESC LIMIT 1"
        ).fetchone() or (0, "")
        rows = unsigned_heads.take(connection, MOST_HEADS)
        if last and not rows and restored is None:
            return last, False
        heads = {head.stream: head for head in rows}
        previous = hash_of(last) if last else None
        new = Checkpoint(number + 1, now(connection), previous, restored, (*heads.values(),))
        note = notes.sign(signer, new.text)
        keys.publish(connection, signer)
        connection.execute("INSERT INTO checkpoints VALUES (%s, %s)", (new.number, note))
    return note, len(rows) == MOST_HEADS


def copies_in(data: Path) -> dict[Path, str]:
    copies = {}
    for path in sorted(data.glob("checkpoints/*.txt")):
        with suppress(FileNotFoundError):
            copies[path] = path.read_bytes().decode(errors="replace")
    return copies


def _keep_a_copy(connection: Connection, data: Path, note: str) -> None:
    """Outside the database, whose superuser could otherwise take the latest ones away unseen."""
    number = Checkpoint.from_note(note).number
    path = data / "checkpoints" / f"{number}-{hash_of(note)[:16]}.txt"
    if path.exists():
        return
    keys.write_whole(path, note.encode())
    for older, copy in copies_in(data).items():
        with suppress(ValueError):
            earlier = Checkpoint.from_note(copy).number
            # One that the database has lost is evidence, and stays.
            if earlier < number and stored(connection, earlier) == copy:
                older.unlink(missing_ok=True)
