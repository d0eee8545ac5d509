"""The web server's signing key. It lives in the data folder; Postgres has its public half."""

import fcntl
import json
import os
import tempfile
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from wyps._events import notes
from wyps._events.connection import Connection
from wyps._events.signing import Signer, is_signed, key_id
from wyps._services.core.refusals import CannotRun


def key_file(data: Path) -> Path:
    return data / "keys" / "signing.pem"


def signer_in(data: Path) -> Signer:
    """Cheap enough to call for each signature, so that a running server follows a rotation."""
    path = key_file(data)
    if not path.exists():
        # Servers that start together all end up with the first one's key.
        with suppress(FileExistsError):
            write_whole(path, _pem(Ed25519PrivateKey.generate()), overwrite=False)
    return _signer(path, path.read_bytes())


@lru_cache(maxsize=4)
def _signer(path: Path, pem: bytes) -> Signer:
    try:
        key = serialization.load_pem_private_key(pem, password=None)
    except (ValueError, TypeError):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise CannotRun(f"{path} is not an Ed25519 private key: restore it from a backup")
    by_successor = {h["successor"]: h for h in map(_handover, path.parent.glob("retired/*.json"))}
    handovers, earliest = [], key.public_key().public_bytes_raw().hex()
    while handover := by_successor.pop(earliest, None):
        handovers.append(handover)
        earliest = handover["public_key"]
    return Signer(key, handovers[::-1])


def _handover(path: Path) -> dict[str, Any]:
    with suppress(ValueError, TypeError, KeyError):
        handover = dict(json.loads(path.read_bytes()))
        if is_signed("handover", handover, bytes.fromhex(handover["public_key"])):
            return handover
    raise CannotRun(f"{path} is damaged: restore it from a backup")


def rotate(data: Path, time: int) -> Signer:
    """The old key signs for a new one, and is destroyed."""
    path = key_file(data)
    with (path.parent / ".rotating").open("ab") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        old, new = signer_in(data), Ed25519PrivateKey.generate()
        handover = old.handover(new.public_key().public_bytes_raw(), time)
        # First: a handover that leads nowhere is ignored, but a key without one is a stranger.
        write_whole(path.parent / "retired" / f"{old.key_id}.json", json.dumps(handover).encode())
        write_whole(path, _pem(new))
    return signer_in(data)


def _pem(key: Ed25519PrivateKey) -> bytes:
    return key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )


def write_whole(path: Path, content: bytes, *, overwrite: bool = True) -> None:
    """Whole or not at all, and readable only by its owner."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as scratch:
        draft = Path(scratch, "draft")
        draft.touch(0o600)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        (os.replace if overwrite else os.link)(draft, path)


def line_of(signer: Signer) -> list[bytes]:
    """Its former public keys, oldest first, and then its own."""
    return [*(bytes.fromhex(h["public_key"]) for h in signer.handovers), signer.public_key]


def publish(connection: Connection, signer: Signer) -> None:
    for key, handover in zip(line_of(signer), (*signer.handovers, None), strict=True):
        connection.execute(
            "INSERT INTO public_keys (id, key, handover) VALUES (%s, %s, %s) ON CONFLICT (id)"
            " DO UPDATE SET handover = excluded.handover"
            " WHERE public_keys.handover IS NULL AND excluded.handover IS NOT NULL",
            (key_id(key), key, handover and json.dumps(handover)),
        )


def published(connection: Connection) -> list[dict[str, Any]]:
    """Those in use come first."""
    rows = connection.execute(
        "SELECT id, key, created, handover FROM public_keys"
        " ORDER BY handover IS NOT NULL, created DESC, id"
    )
    return [
        {"key_id": id, "public_key": key.hex(), "verifier_key": notes.verifier_key(key)}
        | {"created_at": created, "retired_at": handover and handover["time"], "handover": handover}
        for id, key, created, handover in rows
    ]
