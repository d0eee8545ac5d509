"""Ed25519 signatures on receipts and records. The formats are in docs/formats.md."""

from collections.abc import Mapping
from hashlib import sha256
from typing import Any, Literal

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from events.event import Head, canonical

Purpose = Literal["receipt", "record"]


def key_id(public_key: bytes) -> str:
    return sha256(public_key).hexdigest()[:16]


def _message(purpose: Purpose, document: Mapping[str, Any]) -> bytes:
    # The prefix keeps a signature made for one purpose from passing for another.
    signed = {name: value for name, value in document.items() if name != "signature"}
    return f"wyps-{purpose}-v1\n".encode() + canonical(signed)


class Signer:
    def __init__(self, private_key: Ed25519PrivateKey) -> None:
        self._private_key = private_key
        self.public_key = private_key.public_key().public_bytes_raw()
        self.key_id = key_id(self.public_key)

    def sign(self, purpose: Purpose, fields: Mapping[str, Any]) -> dict[str, Any]:
        document = {**fields, "key_id": self.key_id}
        return document | {"signature": self._private_key.sign(_message(purpose, document)).hex()}

    def receipt(self, head: Head) -> dict[str, Any]:
        """Ed25519 is deterministic, so a retry gets the very same receipt."""
        fields = {"stream": head.stream, "version": head.version, "hash": head.hash}
        return self.sign("receipt", fields)


def is_signed(purpose: Purpose, document: Mapping[str, Any], public_key: bytes) -> bool:
    try:
        signature = bytes.fromhex(document["signature"])
        Ed25519PublicKey.from_public_bytes(public_key).verify(
            signature, _message(purpose, document)
        )
    except (InvalidSignature, KeyError, TypeError, ValueError):
        return False
    return True
