"""RFC 6962 Merkle trees, kept as the tiles of https://c2sp.org/tlog-tiles."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from hashlib import sha256

TILE_WIDTH = 256
_TILE_HEIGHT = 8

# From a level and an index to the hashes that this tile has so far.
ReadTile = Callable[[int, int], Sequence[bytes]]


def leaf_hash(entry: bytes) -> bytes:
    return sha256(b"\0" + entry).digest()


def _node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


def _left_size(size: int) -> int:
    """The largest power of two below the size."""
    return 1 << (size - 1).bit_length() - 1


def _root_of_complete(hashes: Sequence[bytes]) -> bytes:
    while len(hashes) > 1:
        hashes = [*map(_node_hash, hashes[::2], hashes[1::2])]
    return hashes[0]


def hashes_at(level: int, size: int) -> int:
    """How many hashes all the tiles of a level hold, in a tree of this size."""
    return size >> _TILE_HEIGHT * level


def completed(read: ReadTile, before: int, size: int) -> Iterator[tuple[int, int, bytes]]:
    """The level, position and hash of what new leaves add above them. Store each as it comes."""
    level = 1
    while positions := range(hashes_at(level, before), hashes_at(level, size)):
        for position in positions:
            yield level, position, _root_of_complete(read(level - 1, position))
        level += 1


class Tree:
    """The first `size` leaves."""

    def __init__(self, size: int, read: ReadTile) -> None:
        self.size = size
        self._read = lru_cache(64)(read)
        self._hash = lru_cache(4096)(self._subtree_hash)

    def root(self) -> bytes:
        return self._hash(0, self.size) if self.size else sha256().digest()

    def inclusion_proof(self, index: int) -> list[bytes]:
        return [self._hash(*sibling) for sibling in _siblings(index, index + 1, self.size)]

    def consistency_proof(self, earlier: int) -> list[bytes]:
        start = _last_subtree(earlier, self.size)
        # RFC 6962 leaves out the earlier root, which the reader has.
        own = [(start, earlier)] if start else []
        return [self._hash(*part) for part in (*own, *_siblings(start, earlier, self.size))]

    def _subtree_hash(self, start: int, stop: int) -> bytes:
        size = stop - start
        if size.bit_count() > 1:
            middle = start + _left_size(size)
            return _node_hash(self._hash(start, middle), self._hash(middle, stop))
        level = (size.bit_length() - 1) // _TILE_HEIGHT
        index, offset = divmod(hashes_at(level, start), TILE_WIDTH)
        return _root_of_complete(self._read(level, index)[offset : offset + hashes_at(level, size)])


def _siblings(start: int, stop: int, size: int) -> list[tuple[int, int]]:
    """The subtrees beside the path from this one to the root, the nearest first."""
    low, high, found = 0, size, []
    while (low, high) != (start, stop):
        middle = low + _left_size(high - low)
        if start < middle:
            found.append((middle, high))
            high = middle
        else:
            found.append((low, middle))
            low = middle
    return found[::-1]


def _last_subtree(earlier: int, size: int) -> int:
    """Where the largest subtree begins that ends with the earlier tree's last leaf."""
    return 0 if earlier == size else earlier & (earlier - 1)


def is_included(entry: bytes, index: int, proof: Sequence[bytes], size: int, root: bytes) -> bool:
    if not 0 <= index < size or len(siblings := _siblings(index, index + 1, size)) != len(proof):
        return False
    found = leaf_hash(entry)
    for (start, _), other in zip(siblings, proof, strict=True):
        found = _node_hash(other, found) if start < index else _node_hash(found, other)
    return found == root


def is_consistent(
    earlier: int, earlier_root: bytes, proof: Sequence[bytes], size: int, root: bytes
) -> bool:
    """Whether the earlier tree, which must have a leaf, is the beginning of this one."""
    if not 0 < earlier <= size:
        return False
    start = _last_subtree(earlier, size)
    hashes, siblings = (
        [*proof] if start else [earlier_root, *proof],
        _siblings(start, earlier, size),
    )
    if len(hashes) != len(siblings) + 1:
        return False
    old = new = hashes[0]
    for (beside, _), other in zip(siblings, hashes[1:], strict=True):
        if beside < start:
            old, new = _node_hash(other, old), _node_hash(other, new)
        else:
            new = _node_hash(new, other)
    return (old, new) == (earlier_root, root)
