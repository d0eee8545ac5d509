"""What every step of a monitor works with: the server, its keys, the mirror and the findings."""

import shutil
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, NoReturn

import msgspec
from tqdm import tqdm

from wyps._events import notes
from wyps._events.event import Head
from wyps._events.signing import is_signed
from wyps._services.audit import signatures
from wyps._services.audit.checkpoints import Checkpoint
from wyps._services.audit.findings import CannotCheck, Fault
from wyps._services.core.decoding import MIB
from wyps._services.core.keys import write_whole
from wyps._services.core.refusals import CannotRun
from wyps._services.monitor import evidence
from wyps._services.monitor.evidence import Evidence, Key, Statement
from wyps._services.monitor.mirror import Mirror
from wyps._services.monitor.server import Down, Server

# How long the site may take to show an event: a worker writes its rows a moment later.
LAG_MS = 3_600_000

# Gives what is wrong with an answer of the site's, by the mirror as it is when called.
Objection = Callable[[], str | None]

_MOST_KEYS = 1000
_SPARE_DISK = 256 * MIB


class Dishonest(Exception):
    """The history is not what was signed, so the mirror cannot go on."""

    def __init__(self, finding: str, file: Path | None) -> None:
        super().__init__(finding)
        self.file = file


class _Keys(msgspec.Struct):
    keys: list[Key]


class Watch:
    def __init__(self, server: Server, mirror: Mirror, pins: Collection[str]) -> None:
        self.server, self.mirror, self._pins = server, mirror, pins
        self.keys = msgspec.json.decode(mirror.recall("keys") or "[]", type=list[Key])
        self.known, self.trusted = set[bytes](), set[bytes]()
        self._weigh_keys()

    def learn_keys(self) -> None:
        """Keys are never forgotten: a restore may bring back one that had been retired."""
        keys = {key.public_key: key for key in self.keys}
        for key in self.server.json(_Keys, "/keys").keys[:_MOST_KEYS]:
            with suppress(ValueError):
                is_sound = key.handover is None or signatures.is_handover(key.handover)
                if len(bytes.fromhex(key.public_key)) == 32 and is_sound:
                    keys[key.public_key] = key if key.handover else keys.get(key.public_key, key)
        self.keys = [*keys.values()][:_MOST_KEYS]
        self._weigh_keys()

    def _weigh_keys(self) -> None:
        self.known = {bytes.fromhex(key.public_key) for key in self.keys}
        handovers = [key.handover for key in self.keys if key.handover]
        pins = self._pins or (self.mirror.recall("trusted") or "").split()
        # With neither, this is the first meeting, and the server's keys are taken on trust.
        self.trusted = signatures.trusted(pins, self.known, handovers) if pins else self.known

    def keep_keys(self) -> None:
        self.mirror.remember("keys", msgspec.json.encode(self.keys))
        self.mirror.remember("trusted", " ".join(key.hex() for key in self.trusted))
        self.mirror.remember("url", self.server.url)

    def is_trusted(self, note: str) -> bool:
        """Raises ValueError if it is no note. The key may have changed a moment ago."""
        if not notes.is_signed(note, self.trusted):
            self.learn_keys()
        return notes.is_signed(note, self.trusted)

    def statement(self, **question: object) -> tuple[Statement, dict[str, Any]]:
        signed = self.server.json(dict[str, Any], "/statement", **question)
        with suppress(ValueError):
            if any(is_signed("statement", signed, key) for key in self.trusted):
                return msgspec.convert(signed, Statement), signed
        raise Down("its statement is not signed by a key that is trusted")

    def denial(self, note: str, head: Head | None = None) -> list[Evidence]:
        """Asks the server to sign what it holds in place of this, if it will."""
        about = {"stream": head.stream, "version": head.version} if head else {}
        try:
            _, signed = self.statement(checkpoint=Checkpoint.from_note(note).number, **about)
        except Down:
            return []
        return [Evidence("denial", [note], statement=signed)]

    def accusation(self, finding: str, signed: list[str], *proofs: Evidence) -> Dishonest:
        """With the first of the proofs that holds, or else the monitor's word on signed notes."""
        return Dishonest(finding, self.keep(finding, [*proofs, Evidence("testimony", signed)]))

    def keep(self, finding: str, candidates: Iterable[Evidence]) -> Path | None:
        for found in candidates:
            found.format, found.server, found.finding = evidence.FORMAT, self.server.url, finding
            found.keys = self.keys
            with suppress(Fault, CannotCheck):
                evidence.confirm(found)
                name = sha256(f"{found.evidence} {finding}".encode()).hexdigest()[:12]
                path = self.mirror.folder / f"evidence-{name}.json"
                write_whole(path, msgspec.json.format(msgspec.json.encode(found)) + b"\n")
                return path
        return None

    def require_disk(self) -> None:
        if shutil.disk_usage(self.mirror.folder).free < _SPARE_DISK:
            raise CannotRun(f"the disk of {self.mirror.folder} is nearly full")


def progress(what: str, total: int, unit: str) -> "tqdm[NoReturn]":
    return tqdm(desc=what, total=total, unit=f" {unit}", leave=False, disable=None, delay=0.3)
