"""Public streams, and the transparency log as a client that knows only its formats reads it."""

from base64 import b64decode
from hashlib import sha256

import pytest

from tests.support.client import Client, refused
from tests.support.forgery import signed_afresh
from wyps._events import notes
from wyps._events.signing import is_signed
from wyps._services.audit.tlog import Tile
from wyps._services.core import keys


def test_every_kind_of_stream_is_paged_and_leads_to_its_signed_head(club):
    api = Client(club.url)
    kinds = dict(club.sql("SELECT split_part(stream, '/', 1), max(stream) FROM events GROUP BY 1"))
    assert {"game", "rating", "tournament", "league"} <= set(kinds)
    for stream in kinds.values():
        stored = club.sql("SELECT hash FROM events WHERE stream = %s ORDER BY version", stream)
        events = api.read_all(f"/streams/{stream}", limit=4)
        assert [(event["hash"],) for event in events] == stored
        assert api.read(f"/streams/{stream}", start=len(events))["items"] == events[-1:]
        assert api.read(f"/streams/{stream}", start=len(events) + 1) == {"items": [], "next": None}


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/streams/game/nothing", 404),
        ("/streams/game/x?after=Wy05XQ", 422),
        ("/streams/game/x?start=0", 422),
        ("/events?of=game/x:2-1", 422),
        ("/events?of=game/x:1-2,game/x:1-2", 422),
        ("/heads?of=game/x:1-5001", 422),
        ("/statement?stream=a%20b", 422),
        ("/log/tile/0/999", 404),
        ("/logs/nothing/checkpoint", 404),
    ],
)
def test_what_is_not_there_or_too_much_is_refused(club, path, status):
    refused(Client(club.url).get(path), status)


def test_tile_paths_have_one_spelling():
    assert Tile.from_path("1/x001/x234/067.p/8") == Tile(1, 1_234_067, 8)
    assert Tile.from_path("entries/000") == Tile(None, 0, 256)
    for path in ("00/000", "64/000", "0/0", "0/x000/001", "0/000.p/0", "0/000.p/256", "0/001/002"):
        with pytest.raises(ValueError, match="path of a tile"):
            Tile.from_path(path)


def plain_root(entries):
    if len(entries) < 2:
        return sha256(b"\0" + entries[0] if entries else b"").digest()
    half = 2 ** ((len(entries) - 1).bit_length() - 1)
    return sha256(b"\1" + plain_root(entries[:half]) + plain_root(entries[half:])).digest()


def entries_at(api, prefix, size):
    entries = []
    for index in range(-(-size // 256)):
        width = min(256, size - 256 * index)
        name = f"{index:03}" + (f".p/{width}" if width < 256 else "")
        bundle, hashes = (api.get(f"{prefix}/tile/{of}/{name}").content for of in ("entries", 0))
        while bundle:
            end = 2 + int.from_bytes(bundle[:2])
            entries.append(bundle[2:end])
            bundle = bundle[end:]
        assert hashes == b"".join(plain_root([entry]) for entry in entries[256 * index :])
    return entries


def tree_of(api, prefix="/log"):
    answer = api.get(f"{prefix}/checkpoint")
    assert answer.headers["Content-Type"] == "text/plain; charset=utf-8"
    assert notes.is_signed(answer.text, [bytes.fromhex(api.read("/keys")["keys"][0]["public_key"])])
    origin, size, root = answer.text.split("\n")[:3]
    entries = entries_at(api, prefix, int(size))
    assert b64decode(root) == plain_root(entries)
    return origin, entries


def heads_in(*signed):
    return [line.encode() for note in signed for line in note.split("\n") if line[:5] == "head "]


def test_the_tree_has_the_heads_of_all_checkpoints_from_the_first_on(operator):
    api = Client(operator.url)
    assert tree_of(api)[1] == []
    signed = [operator.sign_made_up_heads(count) for count in (200, 56, 300)]
    _, entries = tree_of(api)
    assert entries == heads_in(*signed)
    above = plain_root(entries[:256]) + plain_root(entries[256:512])
    assert api.get("/log/tile/1/000.p/2").content == above
    refused(api.get("/log/tile/1/000.p/3"), 404)
    refused(api.get("/log/tile/entries/002"), 404)


def test_a_restore_closes_the_tree_by_name_and_begins_another(operator):
    api, first = Client(operator.url), operator.play(1)
    operator.play(1)
    old, _ = tree_of(api)
    operator.restore_to(1)
    later = operator.play(2)
    new, entries = tree_of(api)
    assert new != old
    assert entries == heads_in(first, later)
    current, closed = api.read("/logs")["trees"]
    assert (current["origin"], current["closure"]) == (new, None)
    closure = closed["closure"]
    assert (closure["origin"], closure["successor"], closure["notice"]) == (old, new, 2)
    assert is_signed("closure", closure, keys.signer_in(operator.data).public_key)
    assert tree_of(api, f"/logs/{closed['name']}") == (old, heads_in(first))


def test_a_record_is_checked_against_anyones_tree_head(operator, terminal):
    api = Client(operator.url)
    listing = operator.play(1).encode()
    path = f"/games/{operator.streams('game')[0][5:]}/record"
    operator.play(1)
    theirs = api.get("/log/checkpoint").content
    size, before = int(theirs.split()[1]), set(operator.streams("game"))
    operator.play(1)

    assert "proofs" not in api.read(path)
    assert "holds every event" in terminal("verify", api.read(path, proof="true"))
    for record in (api.read(path), api.read(path, proof="true")):
        assert f"?tree_size={size}" in terminal("verify", record, "--checkpoint", theirs, status=2)
    record = api.read(path, tree_size=size)
    saved = theirs.decode().replace("\n", "\r\n").encode("utf-16")
    assert "that very tree" in terminal("verify", record, "--checkpoint", saved)
    assert "Checkpoint 1 vouches" in terminal("verify", record, "--checkpoint", listing)

    signer = keys.signer_in(operator.data)
    forked = notes.sign(signer, f"{theirs.split()[0].decode()}\n{size}\n{'A' * 43}=\n").encode()
    assert "has forked" in terminal("verify", record, "--checkpoint", forked, status=1)
    record["events"][-1]["body"] |= {"waited": 0}
    record["events"][0]["time"] -= 1
    assert "its proof shows" in terminal("verify", signed_afresh(record, signer), status=1)

    (newest,) = set(operator.streams("game")) - before
    assert "began later" in refused(api.get(f"/games/{newest[5:]}/record", tree_size=size), 409)
    assert "has only" in refused(api.get(path, tree_size=10**6), 409)

    operator.restore_to(2)
    record = api.read(path, tree_size=size)
    assert "from before a restore" in terminal("verify", record, "--checkpoint", theirs)
    assert "lies between" in terminal("verify", record, "--checkpoint", forked, status=2)


@pytest.mark.slow
def test_a_seasons_record_proves_each_of_its_streams(club, terminal):
    league = club.streams("league")[0].removeprefix("league/")
    record = Client(club.url).read(f"/leagues/{league}/seasons/1/record", proof="true")
    assert len(record["proofs"]) == 1 + len(record["tournaments"]) + len(record["games"])
    assert "holds every event" in terminal("verify", record)
    one, other, *_ = record["proofs"].values()
    swapped = one.replace(one.split("\n")[2], other.split("\n")[2])
    forged = signed_afresh(record | {"proofs": {"x": swapped}}, keys.signer_in(club.data))
    assert "does not lead to the tree's root" in terminal("verify", forged, status=1)


def test_verify_takes_checkpoints_and_sees_a_fork_in_two(operator, terminal):
    operator.play(1)
    one, pinned = operator.play(1).encode(), ("--key", Client(operator.url).read("/keys"))
    assert "This is checkpoint 2" in terminal("verify", one, *pinned)
    assert "--key" in terminal("verify", one, status=2)
    assert "altered" in terminal("verify", one.replace(b"time 1", b"time 2"), *pinned, status=1)
    notice = operator.restore_to(1).encode()
    assert "Not checked" in terminal("verify", one, "--checkpoint", notice, *pinned)
    operator.go_back_to(1)
    other = operator.play(2).encode()
    assert "has forked" in terminal("verify", one, "--checkpoint", other, *pinned, status=1)


@pytest.mark.slow
def test_the_audit_holds_the_stored_tree_to_the_checkpoints(operator, terminal, monkeypatch):
    monkeypatch.setenv("WYPS_DATABASE_URL", operator.database)
    operator.sign_made_up_heads(300)
    for damage in (
        "UPDATE tree_entries SET version = 2 WHERE position = 7",
        "UPDATE tree_hashes SET hash = 'x'",
    ):
        operator.sql("DELETE FROM tree_sizes")
        operator.sign()
        assert "transparency" not in terminal("audit", "--jobs", 1, status=1)
        operator.sql(damage)
        assert "BAD the transparency log" in terminal("audit", "--jobs", 1, status=1)
