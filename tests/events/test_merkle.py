"""The tiled tree against RFC 6962's recursive definitions, written out plainly."""

from collections import defaultdict
from functools import cache
from hashlib import sha256
from random import Random

import pytest

from wyps._events import merkle


def entry(index):
    return b"entry %d" % index


def split(size):
    return max(2**power for power in range(size.bit_length()) if 2**power < size)


@cache
def plain_root(start, stop):
    if stop - start == 1:
        return sha256(b"\0" + entry(start)).digest()
    middle = start + split(stop - start)
    return sha256(b"\1" + plain_root(start, middle) + plain_root(middle, stop)).digest()


def plain_path(index, start, stop):
    if stop - start == 1:
        return []
    middle = start + split(stop - start)
    if index < middle:
        return [*plain_path(index, start, middle), plain_root(middle, stop)]
    return [*plain_path(index, middle, stop), plain_root(start, middle)]


def plain_subproof(earlier, start, stop):
    if earlier == stop:
        return [plain_root(start, stop)] if start else []
    middle = start + split(stop - start)
    if earlier <= middle:
        return [*plain_subproof(earlier, start, middle), plain_root(middle, stop)]
    return [*plain_subproof(earlier, middle, stop), plain_root(start, middle)]


@pytest.fixture(scope="module")
def read():
    """Of a tree of three levels, grown in uneven steps."""
    levels = defaultdict(list)

    def read_tile(level, index):
        return levels[level][index * 256 : (index + 1) * 256]

    for size in (1, 255, 256, 257, 1000, 65_535, 66_000):
        before = len(levels[0])
        levels[0] += (merkle.leaf_hash(entry(index)) for index in range(before, size))
        for level, position, digest in merkle.completed(read_tile, before, size):
            assert position == len(levels[level])
            levels[level].append(digest)
    return read_tile


def test_the_empty_tree_has_the_hash_of_nothing(read):
    assert merkle.Tree(0, read).root() == sha256(b"").digest()


@pytest.mark.parametrize("size", [*range(1, 10), 255, 256, 257, 513, 65_536, 66_000])
def test_roots_and_proofs_are_the_rfcs_and_no_others_pass(read, size):
    tree, root, other = merkle.Tree(size, read), plain_root(0, size), bytes(32)
    assert tree.root() == root
    for index in {0, size - 1, *Random(size).sample(range(size), min(size, 9))}:
        proof = tree.inclusion_proof(index)
        assert proof == plain_path(index, 0, size)
        assert merkle.is_included(entry(index), index, proof, size, root)
        assert not merkle.is_included(entry(index + 1), index, proof, size, root)
        assert not merkle.is_included(entry(index), index + 1, proof, size, root)
        assert not merkle.is_included(entry(index), index, [*proof, other], size, root)

        earlier = index + 1
        proof, old = tree.consistency_proof(earlier), plain_root(0, earlier)
        assert proof == plain_subproof(earlier, 0, size)
        assert merkle.is_consistent(earlier, old, proof, size, root)
        assert not merkle.is_consistent(earlier, other, proof, size, root)
        assert not merkle.is_consistent(earlier, old, proof, size, other)
