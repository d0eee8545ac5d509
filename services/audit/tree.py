"""The transparency log: the heads of all checkpoints as a Merkle tree. A restore renames it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from wyps._events import merkle, notes, store
from wyps._events.connection import Connection
from wyps._events.event import Head
from wyps._events.merkle import TILE_WIDTH
from wyps._events.signing import Signer
from wyps._services.audit import checkpoints, tlog
from wyps._services.audit.checkpoints import Checkpoint
from wyps._services.audit.tlog import Proof, Tile, TreeHead
from wyps._services.core.projection import Document
from wyps._services.core.refusals import NotFound, StateConflict


@dataclass(frozen=True)
class NamedTree:
    origin: str
    size: int
    # The checkpoint that begins it.
    since: int


def bring_up_to_date(connection: Connection, data: Path) -> None:
    """Sign all that has been appended, and add it to the tree. No move waits for this."""
    checkpoints.bring_up_to_date(connection, data)
    while _grow(connection):
        pass


def _grow(connection: Connection) -> bool:
    """By a page of checkpoints. It stops before one that is damaged, which the audit names."""
    with connection.transaction():
        store.lock(connection, "tree")
        number, before = extent(connection)
        if not number:
            connection.execute("DELETE FROM tree_entries; DELETE FROM tree_hashes")
        heads, sizes = list[Head](), list[tuple[int, int]]()
        for note in checkpoints.page_from(connection, number + 1):
            try:
                checkpoint = Checkpoint.from_note(note)
            except ValueError:
                break
            if checkpoint.number != number + len(sizes) + 1:
                break
            heads += checkpoint.heads
            sizes.append((checkpoint.number, before + len(heads)))
        if sizes:
            _store(connection, before, heads, sizes)
    return bool(sizes)


def _store(
    connection: Connection, before: int, heads: Sequence[Head], sizes: Sequence[tuple[int, int]]
) -> None:
    with connection.cursor().copy("COPY tree_entries FROM STDIN") as copy:
        for position, head in enumerate(heads, before):
            copy.write_row((position, head.stream, head.version, head.hash))
    with connection.cursor().copy("COPY tree_sizes FROM STDIN") as copy:
        for row in sizes:
            copy.write_row(row)
    for above in merkle.completed(partial(hashes_in, connection), before, before + len(heads)):
        connection.execute("INSERT INTO tree_hashes VALUES (%s, %s, %s)", above)


def extent(connection: Connection, before: int = 2**31 - 1) -> tuple[int, int]:
    """The last checkpoint in the tree, of those before this one, and the tree's size with it."""
    row = connection.execute(
        "SELECT checkpoint, size FROM tree_sizes WHERE checkpoint < %s ORDER BY 1 DESC LIMIT 1",
        (before,),
    ).fetchone()
    return (row[0], row[1]) if row else (0, 0)


def entries_in(connection: Connection, start: int, stop: int) -> list[Head]:
    rows = connection.execute(
        "SELECT stream, version, hash FROM tree_entries"
        " WHERE position >= %s AND position < %s ORDER BY position",
        (start, stop),
    )
    return [Head(*row) for row in rows.fetchall()]


def hashes_in(connection: Connection, level: int, index: int) -> list[bytes]:
    start, stop = index * TILE_WIDTH, (index + 1) * TILE_WIDTH
    if not level:
        return [merkle.leaf_hash(tlog.entry_of(h)) for h in entries_in(connection, start, stop)]
    rows = connection.execute(
        "SELECT hash FROM tree_hashes"
        " WHERE level = %s AND position >= %s AND position < %s ORDER BY position",
        (level, start, stop),
    )
    return [digest for (digest,) in rows.fetchall()]


def trees(connection: Connection) -> list[NamedTree]:
    """Oldest first. All but the last are closed, at the size that their backup had."""
    last, size = extent(connection)
    starts = sorted(n for n in {1, *checkpoints.restore_notices(connection)} if n <= last)
    sizes = [*(extent(connection, before=start)[1] for start in starts[1:]), size]
    return [
        NamedTree(tlog.origin_of(checkpoints.stored(connection, start) or ""), size, start)
        for start, size in zip(starts, sizes, strict=False)
    ]


def named(connection: Connection, name: str | None) -> NamedTree:
    """By the last part of its origin, or else the current one."""
    for tree in reversed(trees(connection)):
        if name is None or tree.origin == tlog.ORIGIN_PREFIX + name:
            return tree
    raise NotFound("there is no such tree")


def _head_of(connection: Connection, tree: NamedTree) -> TreeHead:
    root = merkle.Tree(tree.size, partial(hashes_in, connection)).root()
    return TreeHead(tree.origin, tree.size, root)


def signed_head(connection: Connection, signer: Signer, name: str | None) -> str:
    return notes.sign(signer, _head_of(connection, named(connection, name)).text)


def tile(connection: Connection, name: str | None, path: str) -> bytes:
    try:
        wanted = Tile.from_path(path)
    except ValueError:
        raise NotFound(
            "a tile's path is LEVEL/INDEX or entries/INDEX, and may add .p/WIDTH"
        ) from None
    if not wanted.is_within(named(connection, name).size):
        raise NotFound("the tree has no such tile yet")
    if wanted.level is None:
        start = wanted.index * TILE_WIDTH
        return tlog.bundle_of(entries_in(connection, start, start + wanted.width))
    return b"".join(hashes_in(connection, wanted.level, wanted.index)[: wanted.width])


def listing(connection: Connection, signer: Signer) -> list[Document]:
    """The current tree first. Each older one has the signed word that it is closed."""
    listed = []
    successor: NamedTree | None = None
    for tree in reversed(trees(connection)):
        root = _head_of(connection, tree).root.hex()
        fields = {"origin": tree.origin, "size": tree.size, "root": root}
        closure = None
        if successor:
            following = {"successor": successor.origin, "notice": successor.since}
            closure = signer.sign("closure", fields | following)
        name = tree.origin.removeprefix(tlog.ORIGIN_PREFIX)
        listed.append(fields | {"name": name, "closure": closure})
        successor = tree
    return listed


def proofs(
    connection: Connection, signer: Signer, heads: Iterable[Head], size: int | None
) -> dict[str, str]:
    """For each stream, of its latest head up to this one that the tree had at that size."""
    current = named(connection, None)
    if size is not None and size > current.size:
        raise StateConflict(f"the tree {current.origin} has only {current.size} entries")
    tree = merkle.Tree(size or current.size, partial(hashes_in, connection))
    note = notes.sign(signer, TreeHead(current.origin, tree.size, tree.root()).text)
    versions = {head.stream: head.version for head in heads}
    rows = connection.execute(
        "SELECT entry.* FROM unnest(%s::text[], %s::integer[]) AS wanted (stream, version),"
        " LATERAL (SELECT * FROM tree_entries WHERE stream = wanted.stream"
        " AND version <= wanted.version AND position < %s ORDER BY position DESC LIMIT 1) AS entry",
        (list(versions), list(versions.values()), tree.size),
    )
    return {
        stream: Proof(Head(stream, version, digest), at, (*tree.inclusion_proof(at),), note).text
        for at, stream, version, digest in rows.fetchall()
    }
