"""Comparing a mirror with what someone else was shown."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from wyps._events import notes
from wyps._services.audit import checkpoints, tlog
from wyps._services.audit.checkpoints import Checkpoint
from wyps._services.audit.findings import CannotCheck, Fault, Report
from wyps._services.audit.tlog import ORIGIN_PREFIX, TreeHead
from wyps._services.monitor import evidence
from wyps._services.monitor.evidence import Evidence, Key, described
from wyps._services.monitor.watch import Watch


def compare(watch: Watch, file: str, note: str, *, is_current: bool) -> str:
    """`is_current` if the mirror has caught up since the file was read, so it cannot be behind."""
    if not notes.is_signed(note, watch.known):
        raise CannotCheck(f"{file} has been altered, or none of this server's keys signed it")
    is_tree = note.startswith(ORIGIN_PREFIX)
    verdict = _tree(watch, note, is_current) if is_tree else _checkpoint(watch, note, is_current)
    return f"{file} is {described(note)}, {verdict}."


_AGREES = "which is part of this mirror's history"
_NEWER = "which is newer than this mirror"


def _checkpoint(watch: Watch, note: str, is_current: bool) -> str:
    mirror, theirs = watch.mirror, Checkpoint.from_note(note)
    own = mirror.note(theirs.number)
    if checkpoints.hash_of(own) == checkpoints.hash_of(note):
        return _AGREES
    for notice in map(Checkpoint.from_note, mirror.notices()):
        if notice.could_have_lost(theirs):
            return f"which the restore in checkpoint {notice.number} lost"
    if not (own or is_current):
        return _NEWER
    raise watch.accusation(
        f"someone else was shown another history, with {described(note)}",
        [note, own or mirror.note(mirror.last_number())],
        Evidence("fork", [note, own]),
        *watch.denial(note),
    )


def _tree(watch: Watch, note: str, is_current: bool) -> str:
    mirror, theirs = watch.mirror, TreeHead.from_note(note)
    size, notices = mirror.size_at(mirror.last_number()), mirror.notices()
    origins = [tlog.origin_of(first) for first in (mirror.note(1), *notices)]
    is_ours = theirs.origin in origins and theirs.size <= size
    if is_ours and mirror.tree(theirs.size).root() == theirs.root:
        return _AGREES
    if notices and theirs.origin != mirror.origin():
        return "which a restore has closed, so only its checkpoint can be compared"
    if not is_current and not is_ours:
        return _NEWER
    own, proofs = mirror.recall("tree"), []
    if own and 0 < theirs.size <= (signed := TreeHead.from_note(own).size):
        proof = mirror.tree(signed).consistency_proof(theirs.size)
        hashes = [digest.hex() for digest in (mirror.tree(theirs.size).root(), *proof)]
        proofs.append(Evidence("trees", [note, own], hashes=hashes))
    finding = f"someone else was shown another history, with {described(note)}"
    raise watch.accusation(finding, [*filter(None, (note, own))], *proofs)


def verify_notes(note: str, others: Sequence[str], pins: Collection[str]) -> Report:
    """What can be said of checkpoints or tree heads with no mirror."""
    keys = [bytes.fromhex(pin) for pin in pins if len(pin) == 64]
    if not keys:
        raise CannotCheck(
            f"this is {described(note)}, which does not hold its public key: "
            "save /api/v1/keys, and name it with --key"
        )
    if not all(notes.is_signed(each, keys) for each in (note, *others)):
        raise Fault("a checkpoint has been altered, or none of the keys that you gave signed it")
    report = Report(f"This is {described(note)}.", ["It is signed by a key that you pinned."])
    if not note.startswith(ORIGIN_PREFIX):
        heads = Checkpoint.from_note(note).heads
        report.lists["Heads"] = [f"{head.stream}, at event {head.version}" for head in heads]
    for other in others:
        if checkpoints.hash_of(other) == checkpoints.hash_of(note):
            report.established.append("The other copy is the same, so both saw one history.")
            continue
        _require_no_fork(note, other, keys)
        report.unchecked.append(f"That it and {described(other)} are of one history.")
    report.unchecked.append(
        "That the server's history still has it: `wyps monitor URL --compare FILE` shows that."
    )
    return report


def _require_no_fork(one: str, other: str, keys: Sequence[bytes]) -> None:
    pair = Evidence("trees" if one.startswith(ORIGIN_PREFIX) else "fork", [one, other])
    pair.keys, shown = [Key(key.hex()) for key in keys], None
    with suppress(Fault):
        shown = evidence.confirm(pair, [key.hex() for key in keys])
    if shown:
        raise Fault(f"the server has forked its history. {' '.join(shown.established[:2])}")
