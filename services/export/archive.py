"""What an export reads: the store, or a monitor's mirror."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Protocol

from wyps._events import store
from wyps._events.connection import Connection
from wyps._services.audit.source import Source, StoreSource
from wyps._services.core import texts
from wyps._services.players import queries as players


class Archive(Source, Protocol):
    def streams(self, prefix: str) -> Iterator[str]: ...

    def name(self, player: str) -> str | None: ...

    def title(self, stream: str, digest: str) -> str | None:
        """Of a competition, whose terms have this hash for a name."""


class StoreArchive(StoreSource):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self._name = lru_cache(4096)(lambda id: players.names_of(connection, [id]).get(id))

    def streams(self, prefix: str) -> Iterator[str]:
        for after, until in store.ranges(self._connection, 1000):
            listed = store.streams(self._connection, after, until)
            yield from (stream for stream in listed if stream.startswith(prefix))

    def name(self, player: str) -> str | None:
        return self._name(player)

    def title(self, stream: str, digest: str) -> str | None:
        return texts.read(self._connection, [digest]).get(digest)
