"""One pass of a monitor: catch up with the log, judge what is new, and read the site."""

import fcntl
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from wyps._services.audit.findings import counted
from wyps._services.core.keys import write_whole
from wyps._services.core.refusals import CannotRun
from wyps._services.games.state import GAMES
from wyps._services.lexicons import cache
from wyps._services.monitor import comparing, fetching, following, names, restores, shown, verdicts
from wyps._services.monitor.evidence import Evidence, described
from wyps._services.monitor.mirror import DamagedMirror, Mirror
from wyps._services.monitor.server import Down
from wyps._services.monitor.watch import Watch

# What a monitor leaves in its folder for others to compare.
TREE_FILE, CHECKPOINT_FILE = "tree.txt", "checkpoint.txt"

_MOST_FAULTS = 100


@dataclass
class Outcome:
    # Each names what is bad, and says why.
    faults: dict[str, str] = field(default_factory=dict)
    evidence: list[Path] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    summary: str = ""
    # Set if the server stopped answering.
    down: Down | None = None


@contextmanager
def opened(folder: Path) -> Iterator[Mirror]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = (folder / "lock").open("ab")
    except OSError as error:
        raise CannotRun(f"cannot keep a mirror in {folder}: {error.strerror}") from error
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CannotRun(f"another monitor is using {folder}") from None
        try:
            with closing(Mirror(folder, may_create=True)) as mirror:
                yield mirror
        except (sqlite3.Error, OSError) as error:
            raise DamagedMirror(folder, error) from error


def run(watch: Watch, others: Mapping[str, str], processes: int, *, everything: bool) -> Outcome:
    """Raises Dishonest. `others` are notes that someone else kept, by their files."""
    mirror, outcome, judged, is_current = watch.mirror, Outcome(), verdicts.Judged(), False
    try:
        had_streams = bool(mirror.value("SELECT 1 FROM log"))
        _catch_up(watch)
        is_current = True
        if had_streams:
            fetching.recheck(watch, everything=everything)
        verdicts.judge(mirror, processes, judged)
        names.refresh(watch, everything=everything)
        go_on = partial(_go_on, watch, processes, judged)
        outcome.faults = shown.faults(watch, go_on, everything=everything)
    except Down as down:
        outcome.down = down
    for file, note in others.items() if mirror.last_number() else ():
        outcome.remarks.append(comparing.compare(watch, file, note, is_current=is_current))
    _add_faults(watch, outcome)
    outcome.unchecked = judged.unchecked
    if not outcome.down:
        outcome.remarks += restores.report(mirror)
        outcome.summary = _summary(mirror, judged)
    return outcome


def _catch_up(watch: Watch) -> None:
    mirror = watch.mirror
    watch.learn_keys()
    tree = following.tree_note(watch)
    following.follow(watch)
    following.check_tree(watch, tree)
    for file, note in ((TREE_FILE, tree), (CHECKPOINT_FILE, mirror.note(mirror.last_number()))):
        write_whole(mirror.folder / file, note.encode())
    fetching.fetch(watch)
    restores.settle(mirror)


def _go_on(watch: Watch, processes: int, judged: verdicts.Judged) -> None:
    """To whatever has been signed since the pass began."""
    mirror = watch.mirror
    reached = mirror.note(mirror.last_number())
    _catch_up(watch)
    if mirror.note(mirror.last_number()) != reached:
        verdicts.judge(mirror, processes, judged)


def _add_faults(watch: Watch, outcome: Outcome) -> None:
    """Those of earlier passes too: what has been signed stays so."""
    mirror = watch.mirror
    query = "SELECT stream, fault FROM streams WHERE fault IS NOT NULL ORDER BY 1 LIMIT ?"
    for stream, fault in mirror.execute(query, (_MOST_FAULTS,)).fetchall():
        outcome.faults[stream] = fault
        if stream.startswith(GAMES.stream("")):
            events = list(mirror.events(stream))
            listed = [event.to_json() for event in events]
            found = Evidence("game", [mirror.note_for(events[-1].head)], events=listed)
            with suppress(ValueError):
                mirror.fetch_lexicon(digest := str(events[0].body.get("lexicon")))
                if (lexicon := cache.at_hand(digest)) and not cache.shipped(digest):
                    found.stones = {digest: lexicon.stones}
            outcome.evidence += filter(None, [watch.keep(fault, [found])])


def _summary(mirror: Mirror, judged: verdicts.Judged) -> str:
    waiting = f" {counted(judged.unrated, 'game')} had yet to be rated." if judged.unrated else ""
    return (
        f"up to {described(mirror.note(mirror.last_number()))}. "
        f"{counted(judged.streams, 'new or changed stream')} "
        f"{'was' if judged.streams == 1 else 'were'} judged.{waiting}"
    )
