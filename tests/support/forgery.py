"""Records as a dishonest operator would make them, and `wyps verify` on them."""

import json
from copy import deepcopy
from hashlib import sha256

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from wyps._events.event import canonical
from wyps._events.signing import Signer
from wyps._services.audit.findings import Fault
from wyps._services.audit.verify import verify
from wyps._services.cli.main import main

SIGNER = Signer(Ed25519PrivateKey.from_private_bytes(bytes(range(32))))


def logs_in(record):
    return [record, *record.get("tournaments", ()), *record.get("games", ())]


def rechained(record):
    """With every version and hash worked out again."""
    record = deepcopy(record)
    for log in logs_in(record):
        previous = None
        for version, event in enumerate(log["events"], 1):
            event |= {"version": version, "previous": previous}
            event.pop("hash", None)
            event["hash"] = previous = sha256(canonical(event)).hexdigest()
    return record


def signed_afresh(record, signer=SIGNER):
    record = rechained(record)
    for log in logs_in(record):
        log["head"] = {"version": len(log["events"]), "hash": log["events"][-1]["hash"]}
    keys = {"handovers": signer.handovers, "public_key": signer.public_key.hex()}
    return signer.sign("record", record | keys)


def record_of(events):
    listed = [event.to_json() for event in events]
    names = {"ada": "Ada", "bob": "Bob"}
    return signed_afresh(
        {"format": 1, "players": names, "stream": events[0].stream, "events": listed}
    )


def leaves(value, path=()):
    if isinstance(value, dict | list) and value:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, key))
    else:
        yield path, value


def with_leaf(record, path, value):
    record = holder = deepcopy(record)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return record


def first(log, type):
    return next(event for event in log["events"] if event["type"] == type)


def fault_in(record, *receipts, pins=()):
    try:
        verify(record, receipts, pins)
    except Fault as fault:
        return str(fault)
    raise AssertionError("the record verifies")


class Terminal:
    """Runs commands in this process, which is many times quicker, on values saved as files."""

    def __init__(self, folder, capsys):
        self._folder, self._capsys, self._files = folder, capsys, 0

    def file(self, content):
        self._files += 1
        path = self._folder / f"file-{self._files}"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return path

    def __call__(self, *arguments, status=0):
        given = [self.file(a) if isinstance(a, dict | list | bytes) else a for a in arguments]
        found = main([*map(str, given)])
        out, err = self._capsys.readouterr()
        assert found == status, out + err
        assert bool(err) == (status == 2)
        return out + err
