"""An event and its hash. Stored logs depend on every byte: see docs/formats.md."""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, Self

import msgspec
import rfc8785


def canonical(value: Any) -> bytes:
    """RFC 8785, with integers as the only numbers, so that every language writes the same."""
    _refuse_floats(value)
    return rfc8785.dumps(value)


def _refuse_floats(value: object) -> None:
    if isinstance(value, float):
        raise ValueError(f"events hold whole numbers only, not {value}")
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            _refuse_floats(item)


@dataclass(frozen=True)
class Head:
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


@dataclass(frozen=True)
class Event:
    stream: str
    version: int
    type: str
    format: int
    time: int
    body: dict[str, Any]
    previous: str | None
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
        fields = msgspec.json.decode(hashed_bytes)
        return cls(**fields, hash=sha256(hashed_bytes).hexdigest(), hashed_bytes=hashed_bytes)

    @property
    def head(self) -> Head:
        return Head(self.stream, self.version, self.hash, self.time)

    def follows(self, head: Head) -> bool:
        expected = (head.stream, head.version + 1, head.hash)
        return (self.stream, self.version, self.previous) == expected

    def to_json(self) -> dict[str, Any]:
        return {**msgspec.json.decode(self.hashed_bytes), "hash": self.hash}
