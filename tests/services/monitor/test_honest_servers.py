"""What an honest platform goes through is never taken for fraud."""

import json
import socket
from pathlib import Path

import pytest
from werkzeug.wrappers import Response

from tests.support.filling import fill
from wyps._events import store
from wyps._events.connection import now
from wyps._events.event import Head, NewEvent
from wyps._services.audit import checkpoints
from wyps._services.core import keys
from wyps._services.monitor import passes


def streams_asked_for(operator):
    asked = (path.partition("?")[0] for path in operator.asked)
    return {path.removeprefix("/streams/") for path in asked if path.startswith("/streams/")}


def test_the_releases_platform_passes_with_its_competitions_and_running_games(club, terminal):
    said = terminal("monitor", f"{club.url}/api/v1/", "--state", "mirror", "--once")
    ((streams,),) = club.sql("SELECT count(DISTINCT stream) FROM events")
    assert f"{streams} new or changed streams were judged" in said
    assert "taken on trust" in said


def test_a_later_run_fetches_and_judges_only_what_is_new(operator, monitor, monkeypatch):
    monkeypatch.setattr(checkpoints, "MOST_HEADS", 3)
    operator.play(12)
    monitor()
    assert not streams_asked_for(operator)
    assert "0 new or changed streams" in monitor()
    assert not [path for path in operator.asked if path.startswith(("/streams", "/events"))]
    before = dict(operator.sql("SELECT stream, max(version) FROM events GROUP BY 1"))
    operator.play(1)
    after = dict(operator.sql("SELECT stream, max(version) FROM events GROUP BY 1"))
    changed = {stream for stream in after if after[stream] != before.get(stream)}
    assert f"{len(changed)} new or changed streams" in monitor()
    assert streams_asked_for(operator) == changed


def test_a_server_that_is_down_is_no_fraud_and_the_monitor_resumes(operator, monitor, terminal):
    operator.play(2)
    first, last = operator.streams("game")

    def going_down(request, _):
        if any(last in path for path in operator.asked):
            return Response(status=404 if request.path.endswith(("latest", last)) else 503)
        return None

    operator.meddle = going_down
    assert "no sign of fraud" in monitor(status=2)
    operator.meddle = None
    monitor()
    assert first not in streams_asked_for(operator)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        nowhere = f"http://127.0.0.1:{unused.getsockname()[1]}"
        assert "no sign of fraud" in terminal(
            "monitor", nowhere, "--state", "mirror", "--once", status=2
        )
    assert not list(Path("mirror").glob("evidence*"))


@pytest.mark.slow
def test_a_request_that_is_turned_away_is_made_again(operator, monitor):
    operator.play(1)
    operator.meddle = lambda *_: (
        len(operator.asked) == 3 and Response(status=429, headers={"Retry-After": "0"})
    )
    assert "All is well" in monitor()


def test_a_signed_restore_is_reported_with_what_was_lost(operator, monitor):
    operator.play(1)
    kept = set(operator.streams("game"))
    operator.play(1)
    (lost,) = set(operator.streams("game")) - kept
    monitor()
    closed = Path("mirror/tree.txt").read_text().split()[0]
    ((before,),) = operator.sql("SELECT count(*) FROM events")
    operator.restore_to(1)
    ((after,),) = operator.sql("SELECT count(*) FROM events")
    said = monitor()
    assert "restored from a backup" in said
    assert f"closed the tree {closed}" in said
    assert f"It lost {before - after} events" in said
    assert f"{lost}: events 1 to" in said
    (file,) = Path("mirror").glob("lost-*.jsonl")
    assert len([*map(json.loads, file.read_text().splitlines())]) == before - after
    operator.play(2)
    assert "All is well" in monitor()
    assert "had seen none of it" in monitor(state="newcomer")


@pytest.mark.slow
def test_what_the_backup_held_unsigned_is_not_reported_as_lost(operator, monitor):
    backup_time = checkpoints.Checkpoint.from_note(operator.play(1)).time
    fill(operator.database, 1)
    unsigned = operator.sql("SELECT * FROM unsigned_heads")
    operator.project()
    monitor()
    operator.sql("DELETE FROM checkpoints WHERE number = 2; DELETE FROM tree_sizes")
    for row in unsigned:
        operator.sql("INSERT INTO unsigned_heads VALUES (%s, %s, %s)", *row)
    checkpoints.announce_restore(operator.connection, keys.signer_in(operator.data), backup_time)
    assert "had seen none of it" in monitor()


@pytest.mark.slow
def test_a_second_restore_may_go_back_to_the_history_that_the_first_gave_up(operator, monitor):
    operator.play(1)
    operator.sql("INSERT INTO unsigned_heads SELECT stream, version, hash FROM events LIMIT 1")
    second = operator.sign()
    operator.restore_to(1)
    monitor()
    operator.go_back_to(1)
    operator.sql("INSERT INTO checkpoints VALUES (2, %s)", second)
    operator.sign()
    operator.restore_to(2)
    assert "as checkpoint 3 announces" in monitor()


@pytest.mark.slow
def test_a_new_key_is_followed_only_by_a_handover(operator, monitor):
    operator.play(1)
    first = keys.signer_in(operator.data).public_key.hex()
    monitor()
    keys.rotate(operator.data, now(operator.connection))
    operator.play(1)
    monitor()
    monitor("--key", first, state="pinned")
    monitor("--key", keys.signer_in(operator.data).key_id, state="pinned to the new")
    assert "not trusted" in monitor("--key", "0" * 64, state="wrongly pinned", status=1)
    keys.key_file(operator.data).unlink()
    operator.play(1)
    assert "not trusted" in monitor(status=1)


@pytest.mark.slow
def test_a_game_may_wait_for_its_rating_until_much_later_ones_have_theirs(operator, monitor):
    fill(operator.database, 1)
    for table in ("events", "unsigned_heads"):
        operator.sql(f"DELETE FROM {table} WHERE stream LIKE 'rating/%'")
    operator.project()
    assert "1 game had yet to be rated" in monitor()
    assert "1 game had yet to be rated" in monitor()
    real = operator.sql("SELECT pg_get_functiondef('now_ms'::regproc)")[0][0]
    operator.sql(real.replace("* 1000", "* 1000 + 7200000"))
    try:
        operator.play(1)
        assert "is not rated by its result" in monitor(status=1)
    finally:
        operator.sql(real)


def test_a_site_that_is_ahead_of_the_mirror_is_right(operator, monitor):
    operator.play(1)

    def playing_on(request, _):
        if request.path.endswith("/statement"):
            operator.meddle = None
            operator.play(1)

    operator.meddle = playing_on
    assert "up to checkpoint 2" in monitor()


def test_events_of_a_later_release_are_unchecked_and_not_bad(operator, monitor):
    store.append(operator.connection, 0, {Head("novelty/abc"): [NewEvent("new", 1, {})]})
    said = monitor(status=2)
    assert "UNCHECKED novelty/abc" in said
    assert "BAD" not in said


@pytest.mark.slow
def test_a_folder_serves_one_monitor_of_one_server(operator, monitor, club, terminal):
    operator.play(1)
    with passes.opened(Path("mirror")):
        assert "another monitor is using" in monitor(status=2)
    monitor()
    said = terminal("monitor", club.url, "--state", "mirror", "--once", status=2)
    assert "name another folder" in said
    Path("mirror/mirror.sqlite").write_text("no database at all, and long enough to be read")
    assert "cannot use the mirror" in monitor(status=2)
