"""The C2SP formats of the transparency log: tlog-checkpoint, tlog-proof and tlog-tiles."""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from wyps._events import merkle, notes
from wyps._events.event import Head
from wyps._services.audit import checkpoints

ORIGIN_PREFIX = "wyps/log/"
PROOF_HEADING = "c2sp.org/tlog-proof@v1"

_NUMBER = r"0|[1-9][0-9]{0,17}"
_HASH = r"[A-Za-z0-9+/]{43}="
_TREE_HEAD = re.compile(rf"({ORIGIN_PREFIX}[0-9a-f]{{16}})\n({_NUMBER})\n({_HASH})\n")
_PROOF = re.compile(
    rf"{re.escape(PROOF_HEADING)}\nextra (\S+)\nindex ({_NUMBER})\n((?:{_HASH}\n){{0,64}})\n(.*)",
    re.DOTALL,
)
_TILE = re.compile(
    r"(entries|[0-9]|[1-5][0-9]|6[0-3])/(?!x000)((?:x[0-9]{3}/){0,4}[0-9]{3})"
    r"(?:\.p/([1-9][0-9]{0,2}))?"
)


def origin_of(first_note: str) -> str:
    """A tree is named after the checkpoint that begins it: the first, or a notice of a restore."""
    return ORIGIN_PREFIX + checkpoints.hash_of(first_note)[:16]


def entry_of(head: Head) -> bytes:
    return checkpoints.line_of(head).encode()


def bundle_of(heads: Iterable[Head]) -> bytes:
    return b"".join(len(entry).to_bytes(2) + entry for entry in map(entry_of, heads))


def in_base64(data: bytes) -> str:
    return b64encode(data).decode()


@dataclass(frozen=True)
class TreeHead:
    """What C2SP calls a checkpoint. Here that word means a list of heads."""

    origin: str
    size: int
    root: bytes

    @classmethod
    def from_note(cls, note: str) -> Self:
        """Raises ValueError. It does not check the signature."""
        if not (found := _TREE_HEAD.fullmatch(notes.split(note)[0])):
            raise ValueError("its text is not a tree head's")
        return cls(found[1], int(found[2]), b64decode(found[3]))

    @property
    def text(self) -> str:
        return f"{self.origin}\n{self.size}\n{in_base64(self.root)}\n"


@dataclass(frozen=True)
class Proof:
    """That a head is in the tree which `note` signs. The entry travels as the extra data."""

    head: Head
    index: int
    hashes: tuple[bytes, ...]
    note: str

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Raises ValueError."""
        if not (found := _PROOF.fullmatch(text)):
            raise ValueError("it is not a proof")
        TreeHead.from_note(found[4])
        head = checkpoints.head_in(b64decode(found[1], validate=True).decode())
        return cls(head, int(found[2]), (*map(b64decode, found[3].split()),), found[4])

    @property
    def text(self) -> str:
        lines = [PROOF_HEADING, f"extra {in_base64(entry_of(self.head))}", f"index {self.index}"]
        return "\n".join((*lines, *map(in_base64, self.hashes), "", self.note))

    def leads_to(self, tree: TreeHead) -> bool:
        entry = entry_of(self.head)
        return merkle.is_included(entry, self.index, self.hashes, tree.size, tree.root)


@dataclass(frozen=True)
class Tile:
    # None for a bundle of entries.
    level: int | None
    index: int
    width: int

    @classmethod
    def from_path(cls, path: str) -> Self:
        """From what follows `tile/`. Raises ValueError."""
        found = _TILE.fullmatch(path)
        if not found or int(found[3] or 0) >= merkle.TILE_WIDTH:
            raise ValueError("it is not the path of a tile")
        level = None if found[1] == "entries" else int(found[1])
        return cls(level, int(re.sub("[x/]", "", found[2])), int(found[3] or merkle.TILE_WIDTH))

    def is_within(self, size: int) -> bool:
        end = self.index * merkle.TILE_WIDTH + self.width
        return end <= merkle.hashes_at(self.level or 0, size)
