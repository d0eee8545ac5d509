"""Each test plays the operator, and then has the monitor's evidence confirmed with no server."""

import gzip
import json
import time
from pathlib import Path

import pytest
from werkzeug.wrappers import Response

from tests.support.client import Client
from tests.support.filling import fill
from tests.support.forgery import SIGNER, leaves, with_leaf
from tests.support.outsider import serving
from wyps._events import notes
from wyps._services.audit import checkpoints
from wyps._services.audit.findings import CannotCheck, Fault
from wyps._services.core import keys
from wyps._services.monitor import evidence, fetching, server


@pytest.fixture
def caught(monitor, terminal, operator):
    """Gives what the monitor said, and what `wyps verify` says of its evidence."""

    def run(*more, state="mirror"):
        said = monitor(*more, status=1, state=state)
        file = Path(said.splitlines()[-1].rpartition("wyps verify ")[2])
        assert file.parent == Path(state)
        assert file.stat().st_size < 50_000
        operator.asked.clear()
        verified = terminal("verify", file, "--key", keys.signer_in(operator.data).key_id)
        assert not operator.asked
        return said, verified

    return run


def kept_evidence():
    (file,) = Path("mirror").glob("evidence-*.json")
    return json.loads(file.read_text())


def backdated(events):
    events[0]["time"] -= 1


def refusing(*parts):
    return lambda request, _: any(p in request.full_path for p in parts) and Response(status=404)


@pytest.mark.parametrize("has_a_mirror", [False, True])
@pytest.mark.parametrize(
    ("change", "verdict"),
    [(backdated, "has rewritten"), (list.pop, "has cut"), (list.clear, "cut")],
)
def test_a_stream_that_is_rewritten_cut_or_deleted(
    operator, monitor, caught, has_a_mirror, change, verdict
):
    operator.play(1)
    if has_a_mirror:
        monitor()
    (game,) = operator.streams("game")
    operator.rewrite(game, change)
    said, verified = caught()
    assert game in said
    assert verified.startswith("Confirmed. The server")
    assert verdict in verified


def test_a_rating_that_is_rewritten_and_signed_again(operator, monitor, caught):
    operator.play(1)
    monitor()
    stream = operator.streams("rating")[0]
    operator.rewrite(stream, backdated, sign=True)
    for state in ("mirror", "newcomer"):
        assert f"Confirmed. The server has rewritten {stream}" in caught(state=state)[1]


@pytest.mark.slow
def test_recheck_finds_at_once_what_the_turns_would_find_later(operator, monitor, monkeypatch):
    operator.play(2)
    monitor()
    monkeypatch.setattr(fetching.open_log, "MOST_STREAMS", 1)
    operator.rewrite(operator.streams("game")[1], backdated)
    monitor()
    monitor(status=1)
    monitor("--recheck", state="mirror", status=1)


def test_a_history_that_is_shortened_and_then_forked(operator, monitor, caught):
    operator.play(1)
    operator.play(1)
    monitor()
    operator.go_back_to(1)
    assert "Confirmed. The server has shortened" in caught()[1]
    operator.play(2)
    operator.play(1)
    operator.meddle = refusing("/statement")
    said, verified = caught()
    assert "forked at checkpoint 2" in said
    assert "Confirmed. The server has forked" in verified


@pytest.mark.slow
def test_a_restore_that_loses_more_than_it_admits_is_a_fork(operator, monitor, caught):
    operator.play(1)
    lost = checkpoints.Checkpoint.from_note(operator.play(1))
    monitor()
    operator.restore_to(1, backup_time=lost.time + 61_000)
    assert "Confirmed. The server has forked" in caught()[1]


def test_a_stream_or_a_checkpoint_that_is_withheld(operator, caught):
    operator.play(1)
    operator.play(1)
    for part in (operator.streams("game")[0], "/checkpoints/1"):
        operator.meddle = refusing(part)
        said, verified = caught(state=part[-1] + "-mirror")
        assert "is withheld" in said
        assert verified.startswith("Confirmed in part.")


@pytest.mark.slow
def test_a_stream_that_alone_fails_for_an_hour_is_withheld(operator, monitor, caught, monkeypatch):
    operator.play(1)
    operator.meddle = lambda request, _: "/streams/" in request.path and Response("<html>")
    assert "it is up, but does not give" in monitor(status=2)
    monkeypatch.setattr(fetching, "_PATIENCE_SECONDS", 0)
    assert "is withheld" in caught()[0]


@pytest.mark.slow
def test_events_that_a_proxy_changes_on_either_route(operator, caught):
    operator.play(12)

    def changing(_, response):
        response.set_data(response.get_data().replace(b'"outage":0', b'"outage":1'))

    operator.meddle = changing
    assert "does not match its hash" in caught()[0]


def test_a_rigged_draw_that_was_signed_stays_bad(operator, monitor, caught):
    fill(operator.database, 1)
    (game,) = operator.streams("game")
    operator.rewrite(game, lambda events: events[3]["body"].update(drawn="QZ"), sign=True)
    said, verified = caught()
    assert f"BAD {game}: event 4" in said
    assert "breaks the rules" in verified
    assert "it draws QZ" in verified
    assert f"BAD {game}" in monitor(status=1)


def test_a_rating_that_glicko_does_not_give(operator, monitor):
    def inflate(events):
        events[-1]["body"]["after"]["rating"] += 1_000_000

    fill(operator.database, 1)
    operator.rewrite(operator.streams("rating")[0], inflate, sign=True)
    assert "Glicko-2 gives another rating" in monitor(status=1)


def test_a_rating_on_the_site_that_the_events_do_not_give(operator, monitor):
    operator.play(2)
    monitor()
    operator.sql(
        "UPDATE ratings SET document = jsonb_set(document::jsonb - 'ageing', '{rating}', '2500')"
    )
    said = monitor(status=1)
    assert "BAD the leaderboard of standard" in said
    assert "BAD player " in said
    assert "at 2500.0" in said
    operator.project()
    operator.sql("UPDATE ratings SET rating = -rating")
    assert "not in the order" in monitor(status=1)
    operator.project()
    monitor()


@pytest.mark.slow
def test_a_player_who_is_renamed_is_still_rated_rightly(operator, monitor):
    operator.play(2)
    monitor()
    operator.sql(
        "UPDATE players SET name = name || 'x', name_key = name_key || 'x' WHERE id !~ '-'"
    )
    monitor()


@pytest.mark.parametrize("route", ["", "/standings"])
def test_standings_that_the_events_do_not_give(club, terminal, monkeypatch, route):
    cup = next(t["id"] for t in Client(club.url).read("/tournaments", status="finished")["items"])

    def promoting(request, response):
        if request.path.endswith(cup + route):
            table = response.json
            first, second, *_ = table["standings"]
            first["player"], second["player"] = second["player"], first["player"]
            response.set_data(json.dumps(table))

    monkeypatch.setattr(club, "meddle", promoting)
    said = terminal("monitor", club.url, "--state", "mirror", "--once", status=1)
    assert f"BAD tournament/{cup}: its standings show" in said
    assert "FAILED: 1 bad" in said


def test_a_tree_that_is_not_the_checkpoints(operator, caught):
    operator.play(1)
    operator.sql("UPDATE tree_entries SET version = 99")
    assert "is not what its checkpoints give" in caught()[0]


def test_two_monitors_compare_what_they_were_shown(operator, monitor, caught):
    operator.play(1)
    monitor(state="early")
    operator.play(1)
    monitor(state="other")
    assert monitor("--compare", "early", state="other").count("part of this mirror's history") == 2
    operator.go_back_to(1)
    operator.play(3)
    monitor("--compare", "early")
    for theirs in ("other", "other/checkpoint.txt"):
        said, verified = caught("--compare", theirs)
        assert "someone else was shown another history" in said
        assert "Confirmed. The server has forked" in verified


@pytest.mark.slow
def test_what_a_restore_lost_is_no_fork_between_two_monitors(operator, monitor):
    operator.play(1)
    operator.play(1)
    monitor(state="other")
    operator.restore_to(1)
    assert "which the restore in checkpoint 2 lost" in monitor("--compare", "other")


def is_confirmed(fields, pins):
    try:
        evidence.confirm(evidence.read(fields), pins)
    except (Fault, CannotCheck):
        return False
    return True


def test_evidence_with_any_signed_part_changed_or_under_another_key_fails(operator, caught):
    operator.play(1)
    operator.rewrite(operator.streams("game")[0], backdated)
    caught()
    real, pins = kept_evidence(), [keys.signer_in(operator.data).key_id]
    assert is_confirmed(real, pins)
    assert not is_confirmed(real, [SIGNER.key_id])
    for path, value in leaves(real):
        for other in (None, 7, [], f"{value}0") if path[0] not in ("server", "finding") else ():
            assert other == value or not is_confirmed(with_leaf(real, path, other), pins), path


def test_an_honest_server_cannot_be_framed(operator):
    api, first, lost = Client(operator.url), operator.play(1), operator.play(1)
    old_tree = api.get("/log/checkpoint").text
    early = api.read("/statement", checkpoint=3)
    notice, later = operator.restore_to(1), operator.play(2)
    (head, *_) = checkpoints.Checkpoint.from_note(first).heads
    events = api.read_all(f"/streams/{head.stream}")
    forged = notes.sign(SIGNER, notes.split(later)[0].replace("time 1", "time 2"))
    known = [*api.read("/keys")["keys"], {"public_key": SIGNER.public_key.hex()}]

    def statement(**question):
        return {"statement": api.read("/statement", **question)}

    for kind, signed, more in (
        ("fork", [lost, notice], {}),
        ("fork", [lost, lost], {}),
        ("fork", [later, forged], {}),
        ("denial", [lost], statement(checkpoint=2)),
        ("denial", [later], {"statement": early}),
        ("denial", [later], statement(checkpoint=9)),
        ("denial", [first], statement(checkpoint=1, stream=head.stream, version=head.version)),
        ("denial", [first], statement(checkpoint=1, stream=head.stream, version=head.version + 1)),
        ("trees", [old_tree, api.get("/log/checkpoint").text], {"hashes": ["00" * 32]}),
        ("trees", [old_tree, old_tree], {}),
        ("game", [first], {"events": events}),
        ("game", [first], {"events": events[:1] + events[2:]}),
    ):
        fields = {"evidence": kind, "format": 1, "notes": signed, "keys": known} | more
        assert not is_confirmed(fields, []), (kind, more)


def test_a_stream_named_as_a_path_writes_nothing_outside_the_folder(operator, caught, tmp_path):
    operator.sql("INSERT INTO unsigned_heads VALUES ('../../escape\x1b[2J', 1, repeat('0', 64))")
    said, _ = caught(state="deep/er/mirror")
    assert "no stream can be called" in said
    assert "\x1b" not in said
    files = (path for path in tmp_path.rglob("*") if path.is_file())
    assert {path.parent for path in files} == {tmp_path / "deep/er/mirror"}


def endless():
    while True:
        yield bytes(1 << 20)


def dripping():
    for _ in range(100):
        time.sleep(0.05)
        yield b" "


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda: Response(endless()), "larger than the limit"),
        (
            lambda: Response(
                gzip.compress(bytes(40 << 20), 1), headers={"Content-Encoding": "gzip"}
            ),
            "larger than the limit",
        ),
        (lambda: Response(dripping()), "took over"),
        (lambda: Response('{"x":' + "[" * 100_000), "not what a WYPS server gives"),
        (lambda: Response(status=302, headers={"Location": "/else"}), "follows no redirect"),
    ],
)
def test_answers_have_limits(terminal, monkeypatch, answer, cause):
    monkeypatch.setattr(server, "_ANSWER_SECONDS", 0.5 if cause == "took over" else 60)
    with serving(lambda *call: answer()(*call)) as url:
        assert cause in terminal("monitor", url, "--state", "mirror", "--once", status=2)
