"""Holding a record's proofs against the transparency log, as anyone saw it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from wyps._events import notes
from wyps._events.event import Head
from wyps._services.audit.checkpoints import Checkpoint
from wyps._services.audit.findings import BadEvent, CannotCheck, Fault, Report, require
from wyps._services.audit.tlog import ORIGIN_PREFIX, Proof, TreeHead

Log = Mapping[str, Any]


def check(
    record: Log, logs: Sequence[Log], keys: Collection[bytes], kept: Sequence[str], report: Report
) -> None:
    """`logs` are the record's streams, whose chains hold. `kept` are other people's notes."""
    by_stream = {log["stream"]: log for log in logs}
    proofs = _proofs_in(record)
    require(len({proof.note for proof in proofs}) <= 1, "the record's proofs are of several trees")
    tree = TreeHead.from_note(proofs[0].note) if proofs else None
    if tree:
        require(notes.is_signed(proofs[0].note, keys), "the record's key did not sign its tree")
        for proof in proofs:
            stream = proof.head.stream
            require(stream in by_stream, f"it has a proof for {stream}, but not its events")
            _hold_to(proof.head, by_stream[stream], "its proof")
            require(
                proof.leads_to(tree), f"the proof for {stream} does not lead to the tree's root"
            )
        covered = _covered([proof.head for proof in proofs], logs)
        report.established.append(
            f"The tree {tree.origin} of {tree.size:,} entries holds {covered}."
        )
    if tree and not kept:
        report.unchecked.append(
            "That others were shown that tree: give a copy of theirs with --checkpoint."
        )
    for note in kept:
        if not notes.is_signed(note, keys):
            raise Fault("the checkpoint has been altered, or none of the record's keys signed it")
        if note.startswith(ORIGIN_PREFIX):
            report.established.append(_against_tree(TreeHead.from_note(note), tree))
        else:
            report.established.append(_against_list(Checkpoint.from_note(note), by_stream))


def _proofs_in(record: Log) -> list[Proof]:
    try:
        return [Proof.from_text(text) for text in record.get("proofs", {}).values()]
    except (AttributeError, TypeError, ValueError):
        raise Fault("the record's proofs cannot be read") from None


def _hold_to(head: Head, log: Log, source: str) -> None:
    if not 0 < head.version <= len(log["events"]):
        reason = (
            f"is missing, though {source} shows it: the history has been cut short, "
            "unless this record was downloaded earlier"
        )
        raise BadEvent(head.stream, head.version, reason)
    if log["events"][head.version - 1]["hash"] != head.hash:
        raise BadEvent(head.stream, head.version, f"is not the one that {source} shows")


def _covered(heads: Sequence[Head], logs: Collection[Log]) -> str:
    events, covered = sum(len(log["events"]) for log in logs), sum(h.version for h in heads)
    if covered == events:
        return "every event of this record"
    return f"{covered:,} of this record's {events:,} events, from the start of each stream"


def _against_tree(kept: TreeHead, own: TreeHead | None) -> str:
    if own and own.origin != kept.origin:
        if (own.size, own.root) == (kept.size, kept.root):
            return (
                f"Your checkpoint is of the tree {kept.origin}, from before a restore. It has the "
                "same entries, so whoever kept it was shown the same history."
            )
        raise CannotCheck(
            f"the checkpoint is of the tree {kept.origin} and the proof of {own.origin}: "
            "/api/v1/logs says whether a restore lies between them"
        )
    if not own or own.size != kept.size:
        raise CannotCheck(
            f"the record has no proof for a tree of {kept.size} entries: download it again, "
            f"with ?tree_size={kept.size} after its address"
        )
    require(
        own.root == kept.root,
        f"the server has signed two different trees {own.origin} of {own.size:,} entries: "
        "this record and that checkpoint together prove that its history has forked",
    )
    return "Your checkpoint is of that very tree, so whoever kept it was shown the same history."


def _against_list(kept: Checkpoint, logs: Mapping[str, Log]) -> str:
    heads = [head for head in kept.heads if head.stream in logs]
    if not heads:
        raise CannotCheck(
            f"checkpoint {kept.number} lists no stream of this record: any copy of "
            "/api/v1/log/checkpoint will do, with a record that has a proof"
        )
    for head in heads:
        _hold_to(head, logs[head.stream], f"checkpoint {kept.number}")
    return f"Checkpoint {kept.number} vouches for {_covered(heads, logs.values())}."
