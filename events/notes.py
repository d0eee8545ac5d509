"""Signed notes, as https://c2sp.org/signed-note specifies them, with Ed25519 keys."""

from base64 import b64decode, b64encode
from collections.abc import Iterable
from hashlib import sha256

from wyps._events.signing import Signer, key_id, signs

_ED25519 = b"\x01"
DASH = "\u2014"


def key_name(public_key: bytes) -> str:
    return f"wyps/{key_id(public_key)}"


def _short_id(name: str, public_key: bytes) -> bytes:
    return sha256(f"{name}\n".encode() + _ED25519 + public_key).digest()[:4]


def verifier_key(public_key: bytes) -> str:
    """The form in which other programs that read notes take a key."""
    name = key_name(public_key)
    return f"{name}+{_short_id(name, public_key).hex()}+{b64encode(_ED25519 + public_key).decode()}"


def sign(signer: Signer, text: str) -> str:
    name = key_name(signer.public_key)
    signature = _short_id(name, signer.public_key) + signer.sign_bytes(text.encode())
    return f"{text}\n{DASH} {name} {b64encode(signature).decode()}\n"


def split(note: str) -> tuple[str, list[tuple[str, bytes]]]:
    """The text, and each signature with its key's name. Raises ValueError if it is no note."""
    text, _, lines = note.rpartition("\n\n")
    signatures = []
    for line in lines.splitlines():
        dash, name, encoded = line.split(" ")
        if dash != DASH:
            raise ValueError("a signature must begin with a dash")
        signatures.append((name, b64decode(encoded, validate=True)))
    if not (text and signatures):
        raise ValueError("a note is a text, an empty line and a signature")
    return f"{text}\n", signatures


def is_signed(note: str, public_keys: Iterable[bytes]) -> bool:
    """Whether one of these keys signed it."""
    text, signatures = split(note)
    return any(
        signs(key, signature[4:], text.encode())
        for key in public_keys
        for signed_as, signature in signatures
        if signed_as == key_name(key) and signature[:4] == _short_id(signed_as, key)
    )
