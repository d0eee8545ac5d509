"""The web server's signing key. It lives in the data folder; Postgres has its public half."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from events.connection import Connection
from events.signing import Signer
from services.core.refusals import CannotRun


def signer_in(data: Path) -> Signer:
    path = data / "keys" / "signing.pem"
    if not path.exists():
        _create(path)
    try:
        key = serialization.load_pem_private_key(path.read_bytes(), password=None)
    except (ValueError, TypeError):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise CannotRun(f"{path} is not an Ed25519 private key: restore it from a backup")
    return Signer(key)


def _create(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent) as draft:
        draft.write(
            Ed25519PrivateKey.generate().private_bytes(
                serialization.Encoding.PEM,
                serialization.PrivateFormat.PKCS8,
                serialization.NoEncryption(),
            )
        )
        draft.flush()
        os.fsync(draft.fileno())
        # Linking never overwrites, so servers that start together all end up with one key.
        with suppress(FileExistsError):
            os.link(draft.name, path)


def publish(connection: Connection, signer: Signer) -> None:
    connection.execute(
        "INSERT INTO public_keys (id, key) VALUES (%s, %s) ON CONFLICT DO NOTHING",
        (signer.key_id, signer.public_key),
    )


def published(connection: Connection) -> list[dict[str, object]]:
    rows = connection.execute("SELECT id, key, created FROM public_keys ORDER BY created, id")
    return [{"key_id": id, "public_key": key.hex(), "created_at": at} for id, key, at in rows]
