"""A name for one version of a program, for an author who gives none."""

import hashlib
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path


def version_of(command: Sequence[str]) -> str:
    """It changes with the command line, and with any file that is named there."""
    digest = hashlib.sha256(repr(list(command)).encode())
    for name in (shutil.which(command[0]) or command[0], *command[1:]):
        with suppress(OSError):
            if Path(name).is_file():
                with Path(name).open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:8]
