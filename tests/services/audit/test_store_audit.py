"""Each test has its own copy of a small store, on which it plays the superuser."""

import json
import secrets
import shutil
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import psycopg
import pytest

from tests.support.filling import fill
from wyps._events import store
from wyps._events.connection import now
from wyps._events.event import Event, Head, NewEvent, canonical
from wyps._services.audit import checkpoints
from wyps._services.core import keys, schema, texts
from wyps._services.core.backend import Transaction
from wyps._services.projections.commands import rebuild
from wyps._services.ratings.commands import rate_game


def project(connection):
    for after, until in list(store.ranges(connection, 7)):
        with ExitStack() as scope:
            rebuild(Transaction(connection, None, scope), f"{after} {until}")


def address(stack, name):
    return f"{stack.database_url.rpartition('/')[0]}/{name}"


@pytest.fixture(scope="module")
def original(stack, tmp_path_factory):
    name, data = f"audited_{secrets.token_hex(4)}", tmp_path_factory.mktemp("audited")
    stack.sql(f"CREATE DATABASE {name}")
    schema.prepare(address(stack, name))
    with psycopg.connect(address(stack, name), autocommit=True) as connection:
        for _ in range(2):
            fill(address(stack, name), 5)
            checkpoints.bring_up_to_date(connection, data)
        project(connection)
        texts.keep(connection, "Fire drill")
        for table in ("events", "checkpoints"):
            connection.execute(f"ALTER TABLE {table} DISABLE TRIGGER ALL")
    yield name, data
    stack.sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def copy(stack, original, terminal, tmp_path, monkeypatch):
    name = f"copy_{secrets.token_hex(4)}"
    stack.sql(f"CREATE DATABASE {name} TEMPLATE {original[0]}")
    monkeypatch.setenv("WYPS_DATABASE_URL", address(stack, name))
    data = Path(shutil.copytree(original[1], tmp_path / "data"))
    with psycopg.connect(address(stack, name), autocommit=True) as connection:
        game, last = connection.execute("SELECT stream, version FROM games").fetchone()
        yield SimpleNamespace(
            url=address(stack, name), connection=connection, data=data, game=game, last=last
        )
    stack.sql(f"DROP DATABASE {name} WITH (FORCE)")


def rewrite(connection, stream, change):
    """With hashes that hold, and projections to match."""
    events = [event.to_json() for event in store.read(connection, Head(stream))]
    change(events)
    connection.execute("DELETE FROM events WHERE stream = %s", (stream,))
    previous = None
    for fields in events:
        del fields["hash"]
        event = Event.from_bytes(canonical(fields | {"previous": previous}))
        row = (stream, event.version, event.type, event.hash, event.hashed_bytes.decode())
        connection.execute("INSERT INTO events VALUES (%s, %s, %s, %s, %s)", row)
        previous = event.hash
    project(connection)


def test_an_honest_store_passes_with_heads_that_are_not_signed_yet(terminal, copy):
    fill(copy.url, 2)
    project(copy.connection)
    ((streams, events),) = copy.connection.execute(
        "SELECT count(DISTINCT stream), count(*) FROM events"
    )
    said = terminal("audit", "--data", copy.data)
    assert f"All is well: {streams} streams with {events} events" in said
    assert "its superuser could replace" in terminal("audit")


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("UPDATE events SET canonical = canonical || ' ' WHERE {it} AND version = 3", "event 3"),
        ("UPDATE events SET type = 'game-ended' WHERE {it} AND version = 4", "event 4"),
        ("DELETE FROM events WHERE {it} AND version = 1", "event 1"),
        ("DELETE FROM events WHERE {it} AND version = {last}", "has been deleted"),
        ("DELETE FROM events WHERE {it}; DELETE FROM games WHERE {it}", "it has been deleted"),
        ("UPDATE games SET document = '{{}}' WHERE {it}", "fresh replay, in document"),
        ("UPDATE games SET black = 'bot-club' WHERE {it}", "fresh replay, in black"),
        ("UPDATE games SET version = 2 WHERE {it}", "is at version 2"),
        ("DELETE FROM games WHERE {it}", "is missing"),
        (
            "INSERT INTO slow_seats SELECT black, substr(stream, 6) FROM games WHERE {it}",
            "slow_seats",
        ),
    ],
)
def test_what_a_superuser_did_to_a_game_is_found(terminal, copy, statement, cause):
    copy.connection.execute(statement.format(it=f"stream = '{copy.game}'", last=copy.last))
    bad = [line for line in terminal("audit", status=1).splitlines() if line.startswith("BAD game")]
    assert {line.split()[1] for line in bad} == {f"{copy.game}:"}
    assert cause in " ".join(bad)


@pytest.mark.parametrize(
    ("statement", "finding"),
    [
        ("UPDATE ratings SET rating = rating + 1", "BAD rating/bot-novice/standard: its row"),
        (
            "INSERT INTO slow_seats VALUES ('ada', 'x')",
            "BAD game/x: it has a row in the table slow_s",
        ),
        ("UPDATE texts SET text = 'Lunch'", "BAD text "),
        ("UPDATE checkpoints SET note = replace(note, 'head r', 'head x')", "BAD checkpoint 1"),
        ("DELETE FROM checkpoints WHERE number = 1", "BAD checkpoint 1: it is missing"),
    ],
)
def test_so_is_what_they_did_elsewhere(terminal, copy, statement, finding):
    copy.connection.execute(statement)
    assert finding in terminal("audit", status=1)


def test_a_row_may_be_behind_only_while_a_worker_is_due_to_catch_up(terminal, copy):
    fill(copy.url, 1)
    assert "is missing" in terminal("audit", status=1)
    copy.connection.execute(
        "INSERT INTO jobs (kind, stream, queue, version, priority, due)"
        " SELECT 'project', stream, '', 0, 0, 0 FROM unsigned_heads"
    )
    terminal("audit")


def test_rewritten_streams_are_judged_again_and_held_to_the_checkpoints(terminal, copy):
    def inflate(events):
        events[-1]["body"]["after"]["rating"] += 1_000_000

    rewrite(copy.connection, "rating/bot-novice/standard", inflate)
    rewrite(copy.connection, copy.game, lambda events: events[3]["body"].update(drawn="QZ"))
    said = terminal("audit", status=1)
    assert f"event 4 of {copy.game} (move-played) is wrong: it draws QZ" in said
    assert f"BAD {copy.game}: event {copy.last} is not the one that checkpoint" in said
    assert "BAD rating/bot-novice/standard: event" in said


def test_a_rating_that_glicko_does_not_give_is_found(terminal, copy):
    def inflate(events):
        events[-1]["body"]["after"]["rating"] += 1_000_000

    rewrite(copy.connection, "rating/bot-novice/standard", inflate)
    assert "Glicko-2 gives another rating" in terminal("audit", status=1)


def test_ratings_go_on_by_the_new_rules_and_each_event_is_judged_by_its_own(terminal, copy):
    def house_events():
        return list(store.read(copy.connection, Head("rating/bot-novice/standard")))

    before = len(house_events())
    fill(copy.url, 30, rate=False)
    for stream in store.streams(copy.connection, "game/", "game0"):
        with ExitStack() as scope:
            rate_game(Transaction(copy.connection, None, scope), stream)
    project(copy.connection)
    terminal("audit")
    assert len(house_events()) == before

    ends = store.streams(copy.connection, "rating/", "rating0")
    lasts = (list(store.read(copy.connection, Head(stream)))[-1] for stream in ends)
    rested = next(event for event in lasts if event.body["idle"] > 3_600_000)
    rewrite(copy.connection, rested.stream, lambda events: events[-1]["body"].update(idle=0))
    assert "not the time since the game before" in terminal("audit", status=1)


def test_a_stream_that_was_slipped_in_or_deleted_before_any_checkpoint_is_found(terminal, copy):
    new = [NewEvent("automatic-vacation-chosen", 1, {"allowed": False})]
    store.append(copy.connection, 0, {Head("vacation/a"): new, Head("vacation/b"): new})
    copy.connection.execute("DELETE FROM events WHERE stream = 'vacation/a'")
    copy.connection.execute("DELETE FROM unsigned_heads WHERE stream = 'vacation/b'")
    project(copy.connection)
    said = terminal("audit", status=1)
    assert "BAD vacation/a: it has been deleted" in said
    assert "BAD vacation/b: event 1 is in no checkpoint" in said


def roll_back_to_the_first_checkpoint(connection):
    """Leaving no trace in the database. Gives the checkpoint that is lost."""
    lost = checkpoints.stored(connection, 2)
    heads = checkpoints.Checkpoint.from_note(checkpoints.stored(connection, 1)).heads
    connection.execute(
        "DELETE FROM events WHERE version > coalesce((%s::json ->> stream)::integer, 0)",
        (json.dumps({head.stream: head.version for head in heads}),),
    )
    connection.execute("DELETE FROM checkpoints WHERE number = 2")
    project(connection)
    return lost.encode()


def test_only_a_kept_checkpoint_shows_that_the_latest_were_taken_away_too(terminal, copy):
    lost = roll_back_to_the_first_checkpoint(copy.connection)
    terminal("audit")
    saved = lost.decode().replace("\n", "\r\n").encode("utf-8-sig")
    assert terminal("audit", "--checkpoint", saved, status=1).count("BAD game/") == 5
    # The web server keeps its own copy, even once it has signed another second checkpoint.
    for _ in range(2):
        fill(copy.url, 1)
        checkpoints.bring_up_to_date(copy.connection, copy.data)
    project(copy.connection)
    assert "lost or replaced this checkpoint 2" in terminal("audit", "--data", copy.data, status=1)


def test_a_kept_checkpoint_passes_if_it_is_the_stores_and_must_be_one(terminal, copy):
    kept = checkpoints.stored(copy.connection, 1).encode()
    assert "is the store's checkpoint 1" in terminal("audit", "--checkpoint", kept)
    forged = kept.replace(b"number 1", b"number 2")
    assert "has been altered" in terminal("audit", "--checkpoint", forged, status=1)
    assert "not a checkpoint" in terminal("audit", "--checkpoint", b"hello\n", status=2)


def test_an_announced_restore_explains_a_checkpoint_that_it_lost(terminal, copy):
    backup = checkpoints.Checkpoint.from_note(checkpoints.stored(copy.connection, 1)).time
    lost = roll_back_to_the_first_checkpoint(copy.connection)
    checkpoints.announce_restore(copy.connection, keys.signer_in(copy.data), backup)
    said = terminal("audit", "--data", copy.data, "--checkpoint", lost)
    assert "the store was restored from a backup" in said
    assert "which the restore in checkpoint 2 lost" in said


def test_checkpoints_under_a_key_of_the_superusers_own_are_refused(terminal, copy, tmp_path):
    fill(copy.url, 1)
    project(copy.connection)
    checkpoints.bring_up_to_date(copy.connection, tmp_path / "superuser")
    # The web server goes on from it, which must not make it good.
    fill(copy.url, 1)
    project(copy.connection)
    checkpoints.bring_up_to_date(copy.connection, copy.data)
    terminal("audit")
    pin = keys.signer_in(copy.data).public_key.hex()
    for trust in (("--data", copy.data), ("--key", pin)):
        assert "not signed by a key that is trusted" in terminal("audit", *trust, status=1)


def test_a_pinned_key_leads_to_its_successor(terminal, copy):
    old = keys.signer_in(copy.data)
    keys.rotate(copy.data, now(copy.connection))
    fill(copy.url, 1)
    project(copy.connection)
    checkpoints.bring_up_to_date(copy.connection, copy.data)
    terminal("audit", "--key", old.public_key.hex())


def test_a_long_backlog_is_signed_in_linked_pieces_and_no_change_signs_nothing(copy, monkeypatch):
    monkeypatch.setattr(checkpoints, "MOST_HEADS", 2)
    fill(copy.url, 1)
    note = checkpoints.bring_up_to_date(copy.connection, copy.data)
    latest = checkpoints.Checkpoint.from_note(note)
    assert (latest.number, len(latest.heads)) == (4, 1)
    assert latest.previous == checkpoints.hash_of(checkpoints.stored(copy.connection, 3))
    assert checkpoints.bring_up_to_date(copy.connection, copy.data) == note
    assert list(checkpoints.copies_in(copy.data).values()) == [note]
