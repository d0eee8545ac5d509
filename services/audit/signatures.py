"""Whose signature a record bears, and holding it against receipts and refusals."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from wyps._engine.errors import IllegalMove
from wyps._events.signing import is_signed, key_id
from wyps._services.audit.findings import BadEvent, Fault, require
from wyps._services.games import decide
from wyps._services.games.past import Step, seconds, written_time

Signed = Mapping[str, Any]


def trusted(
    pins: Collection[str], keys: Iterable[bytes], handovers: Iterable[Signed]
) -> set[bytes]:
    """Of these keys, the pinned ones, and all that they have handed over to."""
    found = {key for key in keys if key.hex() in pins or key_id(key) in pins}
    for handover in sorted(filter(is_handover, handovers), key=lambda handover: handover["time"]):
        if bytes.fromhex(handover["public_key"]) in found:
            found.add(bytes.fromhex(handover["successor"]))
    return found


def is_handover(handover: Any) -> bool:
    with suppress(KeyError, TypeError, ValueError):
        bytes.fromhex(handover["successor"])
        old = bytes.fromhex(handover["public_key"])
        return isinstance(handover["time"], int) and is_signed("handover", handover, old)
    return False


def keys_of(record: Signed) -> list[bytes]:
    """The server's keys, oldest first, once the last is shown to have signed this record."""
    try:
        key = bytes.fromhex(record["public_key"])
    except (KeyError, TypeError, ValueError):
        raise Fault("the record does not name the key that signed it") from None
    require(
        is_signed("record", record, key),
        "the signature does not match: the record was changed after it was signed, "
        "in a name, a head or another field beside its events",
    )
    handovers = record.get("handovers", [])
    is_sound = isinstance(handovers, list) and all(map(is_handover, handovers))
    require(is_sound, "one of the record's changes of key is not signed by the old key")
    keys = [*(bytes.fromhex(handover["public_key"]) for handover in handovers), key]
    is_a_line = [handover["successor"] for handover in handovers] == [k.hex() for k in keys[1:]]
    require(is_a_line, "the record's changes of key do not lead to the key that signed it")
    return keys


def check_pins(record: Signed, keys: list[bytes], pins: Collection[str]) -> str:
    signer = f"The record is signed by key {key_id(keys[-1])}"
    if trusted(pins, keys[-1:], []):
        return f"{signer}, which you pinned."
    require(
        keys[-1] in trusted(pins, keys, record.get("handovers", [])),
        f"the record is signed by key {key_id(keys[-1])}, which is neither a key that you "
        "pinned nor the successor of one",
    )
    return f"{signer}, to which the key that you pinned handed over."


def check_receipt(
    receipt: Signed,
    keys: Iterable[bytes],
    games: Mapping[str, Sequence[Step]],
    who: Mapping[str, str],
) -> str:
    """A receipt or a refusal. Gives what it establishes."""
    stream, version = receipt["stream"], receipt["version"]
    is_refusal = "arrived" in receipt
    kind = "refusal" if is_refusal else "receipt"
    key = next((key for key in keys if key_id(key) == receipt["key_id"]), None)
    if key and not is_signed("refusal" if is_refusal else "receipt", receipt, key):
        raise Fault(f"the {kind}'s signature does not match: it was changed, and proves nothing")
    require(stream in games, f"the {kind} is for {stream}, which is not in this record")
    steps = games[stream]
    if version > len(steps):
        raise BadEvent(
            stream,
            len(steps) + 1,
            f"is missing: the {kind} is for event {version}, so the history has been cut short, "
            f"unless this record was downloaded before the {kind} was given",
        )
    if steps[version - 1].event.hash != receipt["hash"]:
        reason = f"is not the one in the {kind}: the history up to it has been rewritten"
        raise BadEvent(stream, version, reason)
    require(
        key,
        f"the {kind} is signed by key {receipt['key_id']}, which this record does not own up to: "
        "give that public key with --key",
    )
    if is_refusal:
        return _check_refusal(receipt, steps[:version], who)
    return (
        f"The receipt, signed by key {receipt['key_id']}, matches event {version} of {stream}: "
        "nothing up to that move has been rewritten or cut."
    )


def _check_refusal(refusal: Signed, steps: Sequence[Step], who: Mapping[str, str]) -> str:
    deadline, player, move = None, refusal["player"], refusal["move"]
    for (_, _, before), (_, ending, _) in pairwise(steps[-2:]):
        deadline = decide.missed_deadline(before, player, refusal["ply"], ending)
    if deadline is None or deadline != refusal["deadline"]:
        reason = "does not give the deadline that the refusal names"
        raise BadEvent(refusal["stream"], refusal["version"], reason)
    late, name = refusal["arrived"] - deadline, who.get(player, player)
    if late < 0:
        reason = f"ends the game on time, but {name}'s move {move} arrived {seconds(-late)} early"
        raise BadEvent(refusal["stream"], refusal["version"], reason)
    try:
        steps[-2].after.position.check(move)
        legality = "It would have been legal."
    except IllegalMove as error:
        legality = f"It would have been illegal: {error}."
    return (
        f"The refusal, signed by key {refusal['key_id']}, is right: {name}'s move {move} arrived "
        f"{seconds(late)} after the time ran out at {written_time(deadline)}. {legality}"
    )
