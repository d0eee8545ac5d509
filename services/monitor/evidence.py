"""Evidence files: what the server signed, put so that anyone can see the contradiction.

Nothing in a file is believed but its signatures. docs/formats.md describes each kind.
"""

from collections.abc import Collection, Mapping
from typing import Any, Literal

import msgspec

from wyps._events import merkle, notes
from wyps._events.signing import is_signed, key_id
from wyps._services.audit import chains, checkpoints, games, signatures
from wyps._services.audit.checkpoints import Checkpoint
from wyps._services.audit.findings import BadEvent, CannotCheck, Fault, Report, require
from wyps._services.audit.tlog import ORIGIN_PREFIX, TreeHead
from wyps._services.core.streams import UnknownEvent
from wyps._services.games.past import written_time

FORMAT = 1


class Key(msgspec.Struct):
    public_key: str
    handover: dict[str, Any] | None = None


class Evidence(msgspec.Struct, omit_defaults=True):
    evidence: Literal["denial", "fork", "trees", "game", "testimony"]
    notes: list[str]
    format: int = 0
    # These two are only the monitor's word.
    server: str = ""
    finding: str = ""
    keys: list[Key] = []
    statement: dict[str, Any] = {}
    # Of the larger tree: the root of as many entries as the smaller has, and then the proof of it.
    hashes: list[str] = []
    events: list[Any] = []
    # As in a record: those of a word list that does not ship with the package.
    stones: dict[str, str] = {}


class Statement(msgspec.Struct):
    time: int
    restore: int | None
    restored_at: int | None
    checkpoint: int | None = None
    checkpoint_hash: str | None = None
    stream: str | None = None
    version: int | None = None
    intact: int = 0
    hash: str | None = None


def read(fields: Mapping[str, Any]) -> Evidence:
    if fields.get("format") != FORMAT:
        raise CannotCheck(f"this release reads only evidence in format {FORMAT}")
    try:
        return msgspec.convert(fields, Evidence)
    except ValueError as error:
        cause = str(error)[:1].lower() + str(error)[1:200]
        raise CannotCheck(f"the evidence cannot be read: {cause}") from error


def confirm(evidence: Evidence, pins: Collection[str] = ()) -> Report:
    """Raises Fault unless it shows what it is meant to."""
    try:
        signers = _signers(evidence, pins)
        report = _shown_by(evidence)
    except (ValueError, TypeError, ArithmeticError, OSError) as error:
        raise Fault("the evidence has been altered: a part of it cannot be read") from error
    named = ", ".join(sorted(map(key_id, signers)))
    if pins:
        report.established.append(f"It is signed by key {named}, which follows from your pin.")
    else:
        report.established.append(f"It is signed by key {named}.")
        report.unchecked.append(
            "Whose key that is. It came with the file: compare it with the server's "
            "/api/v1/keys, or pin it with --key."
        )
    return report


def _signers(evidence: Evidence, pins: Collection[str]) -> set[bytes]:
    known = {bytes.fromhex(key.public_key) for key in evidence.keys}
    handovers = [key.handover for key in evidence.keys if key.handover]
    signed_by = [{key for key in known if notes.is_signed(n, [key])} for n in evidence.notes]
    if evidence.statement:
        signed_by.append({key for key in known if is_signed("statement", evidence.statement, key)})
    require(signed_by and all(signed_by), "a signature does not match: the evidence was altered")
    lines = [pins] if pins else [[key.hex()] for key in known]
    for line in lines:
        trusted = signatures.trusted(line, known, handovers)
        if all(keys & trusted for keys in signed_by):
            return set().union(*signed_by) & trusted
    raise Fault(
        "it is signed by a key that you did not pin" if pins else "it is signed by unrelated keys"
    )


def _shown_by(evidence: Evidence) -> Report:
    match evidence.evidence, evidence.notes:
        case "denial", [note]:
            return _denial(note, msgspec.convert(evidence.statement, Statement))
        case "fork", [one, other]:
            return _fork(one, other)
        case "trees", [one, other]:
            return _trees(one, other, [*map(bytes.fromhex, evidence.hashes)])
        case "game", [note]:
            return _game(note, evidence.events)
        case "testimony", signed:
            return Report(
                "Confirmed in part. The signatures are good, and the rest is the monitor's word.",
                [f"The server signed {described(note)}." for note in signed],
                [
                    f"What the monitor says of {evidence.server}, since the server signed nothing "
                    f"that shows it: “{evidence.finding}”. Run `wyps monitor` to see for yourself."
                ],
            )
    raise Fault("the evidence has been altered: it has the wrong number of notes")


def described(note: str) -> str:
    if note.startswith(ORIGIN_PREFIX):
        tree = TreeHead.from_note(note)
        return f"the tree {tree.origin} of {tree.size:,} entries"
    checkpoint = Checkpoint.from_note(note)
    return f"checkpoint {checkpoint.number} of {written_time(checkpoint.time)}"


def _denial(note: str, said: Statement) -> Report:
    checkpoint = Checkpoint.from_note(note)
    require(said.checkpoint == checkpoint.number, "the statement is about another checkpoint")
    first, then = f"It signed {described(note)}", f"On {written_time(said.time)} it signed that"
    if said.checkpoint_hash != checkpoints.hash_of(note):
        require(said.time > checkpoint.time, "the statement is older than the checkpoint")
        is_unexplained = said.restored_at is None or said.restored_at < checkpoint.time
        require(is_unexplained, "a restore that was announced may have lost that checkpoint")
        verb, has = ("forked", "another") if said.checkpoint_hash else ("shortened", "no")
        denial = f"{then} it has {has} checkpoint {said.checkpoint}, and was not restored since."
        return Report(f"Confirmed. The server has {verb} its history.", [f"{first}.", denial])
    for head in checkpoint.heads:
        if (head.stream, head.version) == (said.stream, said.version) and head.hash != said.hash:
            is_whole = said.intact == head.version
            has = "that event is another" if is_whole else f"event {said.intact + 1} is not there"
            return Report(
                f"Confirmed. The server has {'rewritten' if is_whole else 'cut or damaged'} "
                f"{head.stream}.",
                [
                    f"{first}, which vouches for event {head.version} of {head.stream}.",
                    f"{then} it still holds that checkpoint, but that {has}.",
                ],
            )
    raise Fault("the statement agrees with the checkpoint")


def _fork(*signed: str) -> Report:
    earlier, later = sorted(map(Checkpoint.from_note, signed), key=lambda each: each.time)
    are_siblings = (earlier.number, earlier.previous) == (later.number, later.previous)
    require(are_siblings and earlier != later, "the two are not rivals for one place in the chain")
    # History only ever branches at a notice, which may give up an earlier restore's whole branch.
    is_announced = later.could_have_lost(earlier) or None not in (later.restored, earlier.restored)
    require(not is_announced, "the later checkpoint announces a restore, which lost the earlier")
    return Report(
        "Confirmed. The server has forked its history.",
        [
            f"It signed two checkpoints {later.number} after the same one: on "
            f"{written_time(earlier.time)}, and on {written_time(later.time)}.",
            "The later one announces no restore that could have lost the earlier.",
        ],
    )


def _trees(one: str, other: str, hashes: list[bytes]) -> Report:
    small, large = sorted(map(TreeHead.from_note, (one, other)), key=lambda tree: tree.size)
    require(small.origin == large.origin, "the two trees have different names")
    root, *proof = hashes if small.size < large.size else [large.root]
    is_its_beginning = merkle.is_consistent(small.size, root, proof, large.size, large.root)
    require(is_its_beginning, "the proof does not lead to the larger tree's root")
    require(root != small.root, "the two trees agree")
    return Report(
        "Confirmed. The server has forked its history.",
        [
            f"It signed the tree {small.origin} at {small.size:,} and at {large.size:,} entries.",
            f"They differ within the first {small.size:,}. A restore would have changed the name.",
        ],
    )


def _game(note: str, listed: list[Any]) -> Report:
    stream = listed[0].get("stream") if listed and isinstance(listed[0], dict) else None
    require(str(stream).startswith("game/"), "the events are not a game's")
    events = list(chains.events_of({"stream": stream, "events": listed}))
    signed = {(head.stream, head.hash) for head in Checkpoint.from_note(note).heads}
    require((stream, events[-1].hash) in signed, "the checkpoint does not vouch for these events")
    try:
        games.judged(events)
    except BadEvent as fault:
        if isinstance(fault.__cause__, UnknownEvent):
            raise CannotCheck(str(fault.__cause__)) from fault
        return Report(
            "Confirmed. The server has signed a game that breaks the rules.",
            [f"It signed {described(note)}, which vouches for {stream}.", f"But {fault}."],
        )
    raise Fault(f"{stream} follows the rules")
