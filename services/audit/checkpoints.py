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
        lines = [*map(_HEAD.fullmatch, text[heading.end() :].splitlines())] if heading else []
        if not (heading and all(lines)):
            raise ValueError("its text is not a checkpoint's")
        number, time, previous, restored = heading.groups()
        return cls(
            int(number),
            int(time),
            None if previous == "none" else previous,
            int(restored) if restored else None,
            tuple(Head(line[1], int(line[2]), line[3]) for line in lines if line),
        )

    @property
    def text(self) -> str:
        return (
            f"wyps checkpoint v1\nnumber {self.number}\ntime {self.time}\n"
            f"previous {self.previous or 'none'}\n"
            + ("" if self.restored is None else f"restored {self.restored}\n")
            + "".join(f"head {head.stream} {head.version} {head.hash}\n" for head in self.heads)
        )


def hash_of(note: str) -> str:
    """Of its text alone, so that anyone may add a signature."""
    return sha256(f"{note.rpartition(chr(10) * 2)[0]}\n".encode()).hexdigest()


def stored(connection: Connection, number: int) -> str | None:
    row = connection.execute("SELECT note FROM checkpoints WHERE number = %s", (number,)).fetchone()
    return row[0] if row else None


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
