"""The short form of `make faults`, and what each outage looks like while it lasts."""

import http.client
import json
import time

import pytest
import requests

from tests.faults import checks, run, saboteur, storage
from tests.faults.players import Hall
from tests.support import signals
from tests.support.client import Client, longest_move, ok, refused
from tests.support.stack import eventually


@pytest.fixture(scope="module")
def victim(tmp_path_factory):
    with run.stack_in(tmp_path_factory.mktemp("faults")) as running:
        yield running


def is_up(stack, server):
    return stack.metric(f"wyps_{server}_up")


def unready(stack):
    """In a list, since an answer that is an error counts as false."""
    answer = stack.page("/readyz")
    return [] if answer.ok else [answer]


@pytest.mark.slow
def test_tournaments_come_through_every_kind_of_fault(victim):
    outcome = run.play(victim, saboteur.schedule(1, len(saboteur.DECK), run.CLOCK), 1, tables=2)
    assert outcome.problems == []
    assert len(outcome.faults) == 10
    assert outcome.figures["seconds of outage"] >= run.CLOCK


def test_without_redis_moves_are_accepted_and_bots_reply(victim):
    ada = Client(victim.url).sign_up()
    game = ada.challenge("bot-novice")
    with signals.dead(victim, "redis"):
        ada.move(game)
        assert ada.await_turn(game)["ply"] == 2
        assert ok(victim.page("/readyz")) == {"status": "degraded", "missing": ["redis"]}
        assert (is_up(victim, "redis"), is_up(victim, "postgres")) == (0, 1)
    eventually(lambda: ok(victim.page("/readyz"))["status"] == "ready")


@pytest.mark.parametrize("fault", [signals.dead, signals.frozen])
def test_without_postgres_requests_are_told_to_come_back(victim, fault):
    ada = Client(victim.url).sign_up()
    game = ada.challenge("bot-novice")
    move = longest_move(game)
    with fault(victim, "postgres"):
        began = time.monotonic()
        for response in [ada.send(game, move) for _ in range(20)] + [victim.page("/readyz")]:
            assert (response.status_code, response.headers["Retry-After"]) == (503, "2")
        # Only the first may wait to find out.
        assert time.monotonic() - began < 15
        assert "database" in refused(ada.get("/games"), 503)
        assert victim.page("/healthz").status_code == 200
        assert is_up(victim, "postgres") == 0
    assert checks.seconds_to_resume(victim) < checks.RESUMES_WITHIN
    assert ada.send(game, move).ok


@pytest.mark.slow
def test_a_read_only_database_is_an_outage_and_the_probes_say_so(victim):
    ada, bob = (Client(victim.url).sign_up() for _ in range(2))
    game = ada.start_game(bob, clock={"initial": 4})
    move = longest_move(game)
    with storage.read_only(victim):
        assert "read-only" in refused(eventually(lambda: unready(victim))[0], 503)
        assert "read-only" in refused(ada.send(game, move), 503)
        assert (is_up(victim, "postgres"), victim.metric("wyps_moves_storable")) == (1, 0)
        time.sleep(4)
    eventually(lambda: victim.metric("wyps_moves_storable"))
    assert ok(ada.send(game, move), 201)["status"] == "playing"


def test_moves_that_fail_while_the_heartbeat_goes_on_are_an_outage(victim):
    ada, bob = (Client(victim.url).sign_up() for _ in range(2))
    game = ada.start_game(bob, clock={"initial": 4})
    move = longest_move(game)
    victim.sql(
        "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql"
        " AS $$ BEGIN RAISE disk_full; END $$;"
        " CREATE TRIGGER no_room BEFORE INSERT ON events FOR EACH ROW EXECUTE FUNCTION no_room()"
    )
    try:
        assert "disk is full" in refused(ada.send(game, move), 503)
        time.sleep(5)
        assert "disk is full" in refused(victim.page("/readyz"), 503)
    finally:
        victim.sql("DROP FUNCTION no_room CASCADE")
    assert ok(ada.send(game, move), 201)["status"] == "playing"


@pytest.mark.slow
def test_the_run_fails_when_outages_are_not_credited(victim):
    saboteur.switch_off(victim, "outage-credit")
    hall = Hall(victim.url, 1, clock=2, tables=2)
    eventually(lambda: hall.acknowledged)
    with signals.frozen(victim, "web"):
        time.sleep(3)
    eventually(lambda: list(checks.nobody_lost_on_time(checks.games_of(victim, hall))))
    hall.close(patience=0)


def test_sigterm_lets_a_request_finish_and_ends_streams_in_good_order(victim):
    ada, bob = (Client(victim.url).sign_up() for _ in range(2))
    game = ada.start_game(bob)
    events = ada.follow(game)
    next(events)
    body = json.dumps({"move": longest_move(game), "ply": 0}).encode()
    slow = http.client.HTTPConnection(victim.url.removeprefix("http://"))
    slow.putrequest("POST", f"/api/v1/games/{game['id']}/moves")
    slow.putheader("Authorization", f"Bearer {ada.token}")
    slow.putheader("Content-Length", len(body))
    slow.endheaders(body[:5])
    ada.game(game)
    victim.process.terminate()
    # A stream that was cut off would raise here.
    assert list(events) == []
    slow.send(body[5:])
    assert slow.getresponse().status == 201
    slow.close()
    assert victim.process.wait(30) == 0
    with pytest.raises(requests.ConnectionError):
        ada.game(game)
