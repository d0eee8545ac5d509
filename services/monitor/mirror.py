"""A monitor's copy of the log: one SQLite file, so that no name from the server becomes a path."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import starmap
from pathlib import Path
from typing import Any

from wyps._engine.lexicons.words import WordList
from wyps._events import merkle
from wyps._events.event import Event, Head
from wyps._events.merkle import TILE_WIDTH
from wyps._services.audit import tlog
from wyps._services.audit.checkpoints import Checkpoint
from wyps._services.core.refusals import CannotRun
from wyps._services.lexicons import cache

FILE = "mirror.sqlite"
_FORMAT = 1
_SCHEMA = f"""
BEGIN;
CREATE TABLE memory (name TEXT PRIMARY KEY, value);
-- `size` counts the heads up to and with this checkpoint.
CREATE TABLE notes (number INTEGER PRIMARY KEY, restored INTEGER, size INTEGER, note TEXT);
CREATE INDEX restores ON notes (number) WHERE restored IS NOT NULL;
CREATE TABLE heads (
    position INTEGER PRIMARY KEY, checkpoint INTEGER, stream TEXT, version INTEGER, hash TEXT
);
CREATE INDEX heads_by_stream ON heads (stream, position);
CREATE TABLE tile_hashes (
    level INTEGER, position INTEGER, hash BLOB, PRIMARY KEY (level, position)
);
-- `game` is the one that a rating's event names.
CREATE TABLE log (
    stream TEXT, version INTEGER, time INTEGER, game TEXT, hash TEXT, canonical TEXT,
    PRIMARY KEY (stream, version)
);
CREATE INDEX log_by_game ON log (game) WHERE game IS NOT NULL;
CREATE INDEX rated_by_time ON log (time) WHERE game IS NOT NULL;
-- `unfetched` is the position of the first head that its events have not been held to, and
-- `passed` the version at which it was last judged good. The last three are a `LadderResult`.
CREATE TABLE streams (
    stream TEXT PRIMARY KEY, tournament TEXT, league TEXT, unfetched INTEGER,
    to_judge INTEGER DEFAULT 0, to_compare INTEGER DEFAULT 0, passed INTEGER DEFAULT 0, fault TEXT,
    winner TEXT, loser TEXT, stands_since INTEGER
);
CREATE INDEX divisions ON streams (league) WHERE league IS NOT NULL;
CREATE INDEX ladder_results ON streams (winner, loser, stands_since) WHERE winner IS NOT NULL;
CREATE INDEX streams_to_fetch ON streams (stream) WHERE unfetched IS NOT NULL;
CREATE INDEX streams_to_judge ON streams (stream) WHERE to_judge;
CREATE INDEX streams_to_compare ON streams (stream) WHERE to_compare;
CREATE INDEX streams_at_fault ON streams (stream) WHERE fault IS NOT NULL;
CREATE TABLE word_lists (hash TEXT PRIMARY KEY, text TEXT);
-- Names and titles are the server's word.
CREATE TABLE names (id TEXT PRIMARY KEY, name TEXT, is_stale INTEGER DEFAULT 1);
CREATE INDEX names_by_name ON names (name);
CREATE INDEX stale_names ON names (id) WHERE is_stale;
CREATE TABLE titles (stream TEXT PRIMARY KEY, title TEXT);
-- What each restore took away. `notice` is the origin of the tree that it began.
CREATE TABLE lost (notice TEXT, stream TEXT, version INTEGER, hash TEXT, canonical TEXT);
CREATE INDEX lost_by_notice ON lost (notice, stream, version);
PRAGMA user_version = {_FORMAT};
COMMIT;
"""


class DamagedMirror(CannotRun):
    def __init__(self, folder: Path, cause: object) -> None:
        super().__init__(f"cannot use the mirror in {folder}: {cause}")


class Mirror:
    """Only events that lead to a signed head get in. It is a `Source` for the audit's checks."""

    def __init__(self, folder: Path, *, may_create: bool = False) -> None:
        self.folder = folder
        if not (may_create or (folder / FILE).is_file()):
            raise CannotRun(f"{folder} holds no mirror: make one with `wyps monitor`")
        self._database = sqlite3.connect(folder / FILE, isolation_level=None, timeout=60)
        self.execute, self.execute_many = self._database.execute, self._database.executemany
        if may_create and not self.value("SELECT count(*) FROM sqlite_master"):
            self.execute("PRAGMA journal_mode = WAL")
            self._database.executescript(_SCHEMA)
        if self.value("PRAGMA user_version") != _FORMAT:
            raise DamagedMirror(folder, "it is not one that this release made")
        self.execute("PRAGMA synchronous = NORMAL")

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._database:
            self.execute("BEGIN")
            yield

    def value(self, query: str, *values: object) -> Any:
        row = self.execute(query, values).fetchone()
        return row and row[0]

    def column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.execute(query, values)]

    def recall(self, name: str) -> Any:
        return self.value("SELECT value FROM memory WHERE name = ?", name)

    def remember(self, name: str, value: object) -> None:
        self.execute("INSERT OR REPLACE INTO memory VALUES (?, ?)", (name, value))

    def in_turn(self, table: str, key: str, most: int, turn: str, prefix: str = "") -> list[str]:
        """The keys after those that `remember(turn, ...)` last named, and then from the start."""
        query = f"SELECT {key} FROM {table} WHERE {key} > ? AND {key} <= ? ORDER BY 1 LIMIT ?"
        last = self.recall(turn) or prefix
        found = self.column(query, last, f"{prefix}~", most)
        return found + self.column(query, prefix, last, most - len(found))

    def last_number(self) -> int:
        return self.value("SELECT max(number) FROM notes") or 0

    def note(self, number: int) -> str:
        return self.value("SELECT note FROM notes WHERE number = ?", number) or ""

    def size_at(self, number: int) -> int:
        return self.value("SELECT size FROM notes WHERE number = ?", number) or 0

    def notices(self) -> list[str]:
        return self.column("SELECT note FROM notes WHERE restored IS NOT NULL ORDER BY number")

    def origin(self) -> str:
        return tlog.origin_of([self.note(1), *self.notices()][-1])

    def add_note(self, note: str, checkpoint: Checkpoint) -> None:
        number, before = checkpoint.number, self.size_at(checkpoint.number - 1)
        size, heads = before + len(checkpoint.heads), [*enumerate(checkpoint.heads, before)]
        row = (number, checkpoint.restored, size, note)
        self.execute("INSERT INTO notes VALUES (?, ?, ?, ?)", row)
        self.execute_many(
            "INSERT INTO heads VALUES (?, ?, ?, ?, ?)",
            ((at, number, head.stream, head.version, head.hash) for at, head in heads),
        )
        self.execute_many(
            "INSERT INTO streams (stream, unfetched) VALUES (?, ?) ON CONFLICT (stream)"
            " DO UPDATE SET unfetched = coalesce(unfetched, excluded.unfetched)",
            ((head.stream, at) for at, head in heads),
        )
        for above in merkle.completed(self._tile, before, size):
            self.execute("INSERT OR REPLACE INTO tile_hashes VALUES (?, ?, ?)", above)

    def tree(self, size: int) -> merkle.Tree:
        return merkle.Tree(size, self._tile)

    def _tile(self, level: int, index: int) -> list[bytes]:
        within = "position >= ? AND position < ? ORDER BY position"
        ends = index * TILE_WIDTH, (index + 1) * TILE_WIDTH
        if level:
            query = f"SELECT hash FROM tile_hashes WHERE level = ? AND {within}"
            return self.column(query, level, *ends)
        rows = self.execute(f"SELECT stream, version, hash FROM heads WHERE {within}", ends)
        return [merkle.leaf_hash(tlog.entry_of(Head(*row))) for row in rows]

    def head(self, stream: str) -> Head:
        query = "SELECT stream, version, hash FROM log WHERE stream = ? ORDER BY 2 DESC LIMIT 1"
        return Head(*self.execute(query, (stream,)).fetchone() or (stream,))

    def note_for(self, head: Head) -> str:
        """A checkpoint that lists this head."""
        query = "SELECT min(checkpoint) FROM heads WHERE stream = ? AND version = ? AND hash = ?"
        return self.note(self.value(query, head.stream, head.version, head.hash))

    def events(self, stream: str, start: int = 1) -> Iterator[Event]:
        query = "SELECT hash, canonical FROM log WHERE stream = ? AND version >= ? ORDER BY version"
        return (self._checked(*row) for row in self.execute(query, (stream, start)))

    def rating_from(self, stream: str, version: int) -> Iterator[Event]:
        """From the last rated game up to this version, which says all that there is to know."""
        query = "SELECT hash, canonical FROM log WHERE stream = ? AND version <= ?"
        earlier = self.execute(f"{query} ORDER BY version DESC", (stream, version))
        rated = (e for e in starmap(self._checked, earlier) if e.type == "game-rated")
        return self.events(stream, next((event.version for event in rated), 1))

    def rating_events(self, game: str) -> Sequence[Event]:
        query = "SELECT hash, canonical FROM log WHERE game = ? ORDER BY version"
        return [self._checked(*row) for row in self.execute(query, (game,))]

    def _checked(self, digest: str, text: str) -> Event:
        """So that a fault of this disk is never laid at the server's door."""
        try:
            if (event := Event.from_bytes(text.encode())).hash == digest:
                return event
        except ValueError:
            pass
        raise DamagedMirror(self.folder, "an event in it has changed, so begin a new one")

    def fetch_lexicon(self, digest: str) -> None:
        query = "SELECT text FROM word_lists WHERE hash = ?"
        if not cache.at_hand(digest) and (text := self.value(query, digest)):
            cache.put(WordList.from_text(text))

    def streams(self, prefix: str) -> Iterator[str]:
        query = "SELECT stream FROM streams WHERE stream > ? AND stream < ? ORDER BY 1"
        return (stream for (stream,) in self.execute(query, (prefix, f"{prefix}~")))

    def name(self, player: str) -> str | None:
        name: str | None = self.value("SELECT name FROM names WHERE id = ?", player)
        return name

    def title(self, stream: str, digest: str) -> str | None:
        title: str | None = self.value("SELECT title FROM titles WHERE stream = ?", stream)
        return title

    def count_unfetched(self) -> int:
        return int(self.value("SELECT count(*) FROM streams WHERE unfetched IS NOT NULL"))
