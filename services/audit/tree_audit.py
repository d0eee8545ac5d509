"""Holding the stored transparency log to the checkpoints that it is made from."""

from contextlib import suppress
from functools import lru_cache, partial

from wyps._events import merkle
from wyps._events.connection import Connection
from wyps._events.event import Head
from wyps._services.audit import checkpoints, tree
from wyps._services.audit.checkpoints import Checkpoint
from wyps._services.audit.streams import Tally

_REMEDY = "after `DELETE FROM tree_sizes`, the web server makes the tree again"


def audit(connection: Connection) -> Tally:
    fault = _first_fault(connection)
    return Tally(faults=[("the transparency log", f"{fault}; {_REMEDY}")] if fault else [])


def _first_fault(connection: Connection) -> str | None:
    (last, size), number, position = tree.extent(connection), 0, 0
    while page := checkpoints.page_from(connection, number + 1)[: last - number]:
        heads: list[Head] = []
        for note in page:
            # A damaged one is named by the audit of the checkpoints.
            with suppress(ValueError):
                heads += Checkpoint.from_note(note).heads
        if heads != tree.entries_in(connection, position, position + len(heads)):
            return f"its entries are not the heads of the checkpoints from {number + 1} on"
        number, position = number + len(page), position + len(heads)
    if (number, position) != (last, size):
        return f"it has {size:,} entries, where the checkpoints have {position:,} heads"
    read = lru_cache(4)(partial(tree.hashes_in, connection))
    try:
        for level, at, digest in merkle.completed(read, 0, size):
            if read(level, at // merkle.TILE_WIDTH)[at % merkle.TILE_WIDTH] != digest:
                return f"hash {at} of level {level} is wrong"
    except IndexError:
        return "some of its hashes are missing"
    return None
