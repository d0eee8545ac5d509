"""An event and its hash. Stored logs depend on every byte: see docs/formats.md."""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, Self

import msgspec
import rfc8785

_LARGEST_NUMBER = 2**53 - 1
# Subclasses of str are all that gets past the check below and needs the hook.
_sorted_json = msgspec.json.Encoder(order="sorted", enc_hook=str).encode


def canonical(value: Any) -> bytes:
    """RFC 8785, with integers as the only numbers, so that every language writes the same."""
    # msgspec is many times quicker, and differs only in how it sorts keys beyond U+FFFF.
    return _sorted_json(value) if _has_only_ascii_keys(value) else rfc8785.dumps(value)


def _has_only_ascii_keys(value: Any) -> bool:
    """Also refuses what an event cannot hold."""
    is_plain, pending = True, [value]
    for item in pending:
        if item is None or isinstance(item, str):
            continue
        if isinstance(item, dict):
            is_plain = is_plain and "".join(item).isascii()
            pending += item.values()
        elif isinstance(item, list | tuple):
            pending += item
        elif not isinstance(item, int) or abs(item) > _LARGEST_NUMBER:
            raise ValueError(f"events hold only whole numbers below 2^53, not {item!r:.40}")
    return is_plain


class Head(msgspec.Struct, frozen=True):
    """Where a stream ends. An empty one is at version 0."""

    stream: str
    version: int = 0
    hash: str | None = None
    time: int = 0


@dataclass(frozen=True)
class NewEvent:
    type: str
    format: int
    body: Mapping[str, Any]


class _Hashed(msgspec.Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    stream: str
    version: int
    type: str
    format: int
    time: int
    # Left as JSON, so that a reader can decode it straight into its own type.
    raw_body: msgspec.Raw = msgspec.field(name="body")
    previous: str | None


_read_hashed = msgspec.json.Decoder(_Hashed).decode


class Event(_Hashed, frozen=True):
    hash: str
    hashed_bytes: bytes

    @classmethod
    def after(cls, head: Head, new: NewEvent, time: int) -> Self:
        fields = {
            "stream": head.stream,
            "version": head.version + 1,
            "type": new.type,
            "format": new.format,
            "time": time,
            "body": dict(new.body),
            "previous": head.hash,
        }
        return cls.from_bytes(canonical(fields))

    @classmethod
    def from_bytes(cls, hashed_bytes: bytes) -> Self:
        fields: tuple[Any, ...] = msgspec.structs.astuple(_read_hashed(hashed_bytes))
        return cls(*fields + (sha256(hashed_bytes).hexdigest(), hashed_bytes))  # noqa: RUF005

    @property
    def body(self) -> dict[str, Any]:
        return msgspec.json.decode(self.raw_body, type=dict[str, Any])

    @property
    def head(self) -> Head:
        return Head(self.stream, self.version, self.hash, self.time)

    def to_json(self) -> dict[str, Any]:
        return {**msgspec.json.decode(self.hashed_bytes), "hash": self.hash}
