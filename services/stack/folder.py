"""The data folder: who is running on it, and what it remembers between runs."""

import fcntl
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from wyps._services.core.refusals import CannotRun


@dataclass(frozen=True)
class DataFolder:
    path: Path

    @property
    def _lock(self) -> Path:
        return self.path / "up.lock"

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """The kernel drops the lock when its holder dies, so `kill -9` leaves none behind."""
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = self._lock.open("ab")
        except OSError as error:
            raise CannotRun(f"cannot use {self.path} for data: {error.strerror}") from error
        with lock:
            # Twice, since `wyps status` holds the lock for an instant.
            if not _took(lock, fcntl.LOCK_EX) and not _took(lock, fcntl.LOCK_EX, after=0.3):
                address = self.recall("running").get("url")
                raise CannotRun(
                    f"another `wyps up` is already running on {self.path}"
                    + (f", at {address}" if address else "")
                )
            yield

    def is_claimed(self) -> bool:
        try:
            with self._lock.open("rb") as lock:
                return not _took(lock, fcntl.LOCK_SH)
        except (FileNotFoundError, NotADirectoryError):
            return False

    def recall(self, name: str) -> dict[str, Any]:
        path = self.path / f"{name}.json"
        try:
            return dict(json.loads(path.read_bytes()))
        except FileNotFoundError:
            return {}
        except (ValueError, TypeError) as error:
            raise CannotRun(f"{path} is damaged: restore it from a backup") from error

    def remember(self, name: str, fields: dict[str, Any]) -> None:
        self.write_secret(f"{name}.json", json.dumps(fields, indent=2))

    def forget(self, name: str) -> None:
        (self.path / f"{name}.json").unlink(missing_ok=True)

    def write_secret(self, name: str, text: str) -> Path:
        """Whole or not at all, and readable only by its owner."""
        draft = self.path / f".{name}.draft"
        with open(draft, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        return draft.replace(self.path / name)

    def log(self, name: str) -> Path:
        (self.path / "logs").mkdir(exist_ok=True)
        return self.path / "logs" / f"{name}.log"


def _took(lock: BinaryIO, kind: int, after: float = 0) -> bool:
    time.sleep(after)
    try:
        fcntl.flock(lock, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
