"""Following the chain of checkpoints, and telling a restore from a fork."""

from bisect import bisect_left
from contextlib import suppress
from typing import NoReturn

import msgspec

from wyps._events import notes
from wyps._services.audit.checkpoints import Checkpoint, hash_of
from wyps._services.audit.tlog import TreeHead
from wyps._services.core.refusals import CannotRun
from wyps._services.monitor import restores
from wyps._services.monitor.evidence import Evidence, described
from wyps._services.monitor.server import Denied, Down
from wyps._services.monitor.watch import Dishonest, Watch, progress

# Up to so many are asked for singly, which spares the limit on large downloads.
_FEW = 5


class _Page(msgspec.Struct):
    notes: list[str]


def latest(watch: Watch) -> tuple[str, Checkpoint]:
    note = watch.server.text("/checkpoints/latest")
    try:
        checkpoint, is_trusted = Checkpoint.from_note(note), watch.is_trusted(note)
    except ValueError:
        raise Down("its latest checkpoint is not what a WYPS server gives") from None
    if not checkpoint.number:
        raise Down("its latest checkpoint has the number 0")
    if is_trusted:
        return note, checkpoint
    mirror = watch.mirror
    if mirror.recall("url") not in (None, watch.server.url):
        raise CannotRun(f"{mirror.folder} mirrors {mirror.recall('url')}: name another folder")
    finding = f"checkpoint {checkpoint.number} is altered, or signed by a key that is not trusted"
    if not mirror.last_number():
        raise Dishonest(finding, None)
    raise watch.accusation(finding, [mirror.note(mirror.last_number())])


def follow(watch: Watch) -> None:
    """Until the mirror's last checkpoint is the server's latest."""
    mirror = watch.mirror
    note, newest = latest(watch)
    if (last := mirror.last_number()) and hash_of(note) != hash_of(mirror.note(last)):
        shared = min(last, newest.number)
        if newest.number < last or _served(watch, shared, note)[1] != _own(watch, shared):
            _part_ways(watch, note, newest)
    with progress("Checkpoints", newest.number - mirror.last_number(), "checkpoints") as bar:
        while (last := mirror.last_number()) < newest.number:
            watch.require_disk()
            with mirror.transaction():
                _extend(watch, note, newest)
                watch.keep_keys()
            bar.update(mirror.last_number() - last)


def _own(watch: Watch, number: int) -> Checkpoint:
    return Checkpoint.from_note(watch.mirror.note(number))


def _extend(watch: Watch, note: str, newest: Checkpoint) -> None:
    """By a page, and on to one that a trusted key signed, which vouches for all before it."""
    mirror = watch.mirror
    before, is_vouched = mirror.note(number := mirror.last_number()), False
    while not is_vouched:
        page = []
        if newest.number - number > _FEW:
            with suppress(Denied):
                page = watch.server.json(_Page, "/checkpoints", start=number + 1).notes
        for listed in page[: newest.number - number] or [""]:
            number += 1
            served, checkpoint = _parsed(watch, listed, number) or _served(watch, number, note)
            if number == newest.number and checkpoint != newest:
                raise watch.accusation(
                    f"it shows two checkpoints {number}", [note], Evidence("fork", [note, served])
                )
            if checkpoint.previous != (hash_of(before) if before else None):
                finding = f"checkpoint {number} does not follow the one that it gave before it"
                raise watch.accusation(finding, [*filter(None, (before, served))])
            mirror.add_note(before := note if number == newest.number else served, checkpoint)
        is_vouched = notes.is_signed(before, watch.trusted)
        watch.require_disk()


def _parsed(watch: Watch, note: str, number: int) -> tuple[str, Checkpoint] | None:
    with suppress(ValueError):
        checkpoint = Checkpoint.from_note(note)
        if checkpoint.number == number and notes.is_signed(note, watch.known):
            return note, checkpoint
    return None


def _served(watch: Watch, number: int, newest: str) -> tuple[str, Checkpoint]:
    """One that the newest vouches for."""
    try:
        note = watch.server.text(f"/checkpoints/{number}")
        if found := _parsed(watch, note, number):
            return found
        wrong = "has been altered"
        if not note.startswith("wyps"):
            raise Down(f"its checkpoint {number} is not what a WYPS server gives")
    except Denied as refusal:
        wrong = f"is withheld: {refusal}"
    require_unchanged(watch, newest)
    own = watch.mirror.note(number)
    raise watch.accusation(
        f"checkpoint {number} {wrong}", [newest], *(watch.denial(own) if own else ())
    )


def require_unchanged(watch: Watch, seen: str) -> None:
    """Before blaming a server for a refusal: it is still up, and has not been restored since."""
    _, newest = latest(watch)
    then = Checkpoint.from_note(seen)
    if newest != then:
        with suppress(Denied):
            if (watch.statement()[0].restored_at or 0) > then.time:
                raise Down("it was restored while it was being read")


def _part_ways(watch: Watch, note: str, newest: Checkpoint) -> None:
    """Goes back to where a restore resumes. Anything else is fraud."""
    mirror = watch.mirror
    last = mirror.last_number()
    first = 1 + bisect_left(
        range(1, min(last, newest.number) + 1),
        True,
        key=lambda number: _served(watch, number, note)[1] != _own(watch, number),
    )
    if first > newest.number:
        _accuse(
            watch, f"it has been cut back from checkpoint {last} to {newest.number}", first, note
        )
    (rival_note, rival), first_lost = _served(watch, first, note), _own(watch, first)
    notice_note, notice = rival_note, rival
    if first_lost.restored is not None and rival.restored is None:
        # The mirror followed one restore, and a later one went back to the history before it.
        with suppress(Denied):
            if first < (number := watch.statement()[0].restore or 0) <= newest.number:
                notice_note, notice = _served(watch, number, note)
    is_announced = notice.restored is not None and _own(watch, last).time <= notice.time
    if not (is_announced and (first_lost.restored or notice.could_have_lost(first_lost))):
        finding = f"its history has forked at checkpoint {first}, and no restore explains that"
        _accuse(watch, finding, first, rival_note)
    with mirror.transaction():
        restores.go_back(mirror, first - 1, notice_note)


def _accuse(watch: Watch, finding: str, first: int, rival: str) -> NoReturn:
    lost, last = watch.mirror.note(first), watch.mirror.note(watch.mirror.last_number())
    fork = Evidence("fork", [lost, rival])
    raise watch.accusation(finding, [last, rival], fork, *watch.denial(last))


def tree_note(watch: Watch) -> str:
    """Ask for it before the latest checkpoint, which then covers it."""
    note = watch.server.text("/log/checkpoint")
    try:
        TreeHead.from_note(note)
    except ValueError:
        raise Down("its tree head is not what a WYPS server gives") from None
    return note


def check_tree(watch: Watch, note: str) -> None:
    mirror = watch.mirror
    last = mirror.note(mirror.last_number())
    if not watch.is_trusted(note):
        raise watch.accusation(
            "its tree head is altered, or signed by a key that is not trusted", [last]
        )
    tree, size = TreeHead.from_note(note), mirror.size_at(mirror.last_number())
    if tree.origin != mirror.origin() and note != tree_note(watch):
        raise Down("its tree changed names while it was being read")
    is_within = tree.origin == mirror.origin() and tree.size <= size
    if not (is_within and mirror.tree(tree.size).root() == tree.root):
        raise watch.accusation(f"{described(note)} is not what its checkpoints give", [note, last])
    mirror.remember("tree", note)
