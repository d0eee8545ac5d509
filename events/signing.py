"""Ed25519 signatures on receipts, refusals, records and key changes. See docs/formats.md."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any, Literal

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from wyps._events.event import Head, canonical

Purpose = Literal["receipt", "refusal", "record", "handover", "statement", "closure"]


def key_id(public_key: bytes) -> str:
    return sha256(public_key).hexdigest()[:16]


def _message(purpose: Purpose, document: Mapping[str, Any]) -> bytes:
    # The prefix keeps a signature made for one purpose from passing for another.
    signed = {name: value for name, value in document.items() if name != "signature"}
    return f"wyps-{purpose}-v1\n".encode() + canonical(signed)


class Signer:
    """`handovers` lead from the first key to this one: in each, a key signs for its successor."""

    def __init__(
        self, private_key: Ed25519PrivateKey, handovers: Sequence[Mapping[str, Any]] = ()
    ) -> None:
        self.handovers = list(handovers)
        self._private_key = private_key
        self.public_key = private_key.public_key().public_bytes_raw()
        self.key_id = key_id(self.public_key)

    def sign_bytes(self, message: bytes) -> bytes:
        return self._private_key.sign(message)

    def sign(self, purpose: Purpose, fields: Mapping[str, Any]) -> dict[str, Any]:
        document = {**fields, "key_id": self.key_id}
        return document | {"signature": self.sign_bytes(_message(purpose, document)).hex()}

    def receipt(self, head: Head) -> dict[str, Any]:
        """Ed25519 is deterministic, so a retry gets the very same receipt."""
        return self.sign("receipt", _place(head))

    def refusal(self, head: Head, attempt: Mapping[str, Any]) -> dict[str, Any]:
        return self.sign("refusal", {**_place(head), **attempt})

    def handover(self, successor: bytes, time: int) -> dict[str, Any]:
        fields = {"public_key": self.public_key.hex(), "successor": successor.hex(), "time": time}
        return self.sign("handover", fields)


def _place(head: Head) -> dict[str, Any]:
    return {"stream": head.stream, "version": head.version, "hash": head.hash}


def signs(public_key: bytes, signature: bytes, message: bytes) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(public_key).verify(signature, message)
    except (InvalidSignature, ValueError):
        return False
    return True


def is_signed(purpose: Purpose, document: Mapping[str, Any], public_key: bytes) -> bool:
    try:
        signature, message = bytes.fromhex(document["signature"]), _message(purpose, document)
    except (KeyError, TypeError, ValueError):
        return False
    # A signature has one spelling, and names the key that made it.
    is_exact = (signature.hex(), key_id(public_key)) == (
        document["signature"],
        document.get("key_id"),
    )
    return is_exact and signs(public_key, signature, message)
