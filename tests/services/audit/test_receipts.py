import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.client import longest_move, ok, refused
from tests.support.stack import ROOT, environment, eventually, wyps
from wyps._events import notes
from wyps._services.audit.checkpoints import Checkpoint


def test_a_real_game_verifies_against_its_receipt_and_the_published_key(terminal, api, ada):
    game = ada.challenge("bot-novice", clock={"initial": 600, "increment": 5})
    receipt = ada.move(game)["receipt"]
    ada.play_out(game)
    record = terminal.file(api.get(f"/games/{game['id']}/record").content)
    key = api.read("/keys")["keys"][0]["public_key"]
    done = wyps("verify", record, "--receipt", terminal.file(receipt), "--key", key)
    assert (done.returncode, done.stderr) == (0, "")
    assert "matches event 3" in done.stdout
    verdict = api.read(f"/games/{game['id']}/verification")
    assert (verdict["verified"], verdict["fault"]) == (True, None)
    assert all(sentence in done.stdout for sentence in verdict["established"])


def test_a_late_move_gets_a_signed_refusal_that_a_director_can_check(terminal, api, ada, bob):
    game = ada.start_game(bob, clock={"initial": 1})
    move = longest_move(game)
    assert ada.await_end(game)["reason"] == "time"
    answer = ada.send(game, move)
    assert "white won (time)" in refused(answer, 409)
    said = terminal("verify", api.read(f"/games/{game['id']}/record"), "--refusal", answer.content)
    assert f"{ada.name}'s move {move} arrived" in said
    assert "refusal" not in ok(bob.send(game, move), 409)


@pytest.mark.slow
def test_a_move_is_timed_on_arrival(terminal, own_server, connection):
    ada, bob = own_server.sign_up(), own_server.sign_up()
    games = [ada.start_game(bob, clock={"initial": 2}) for _ in range(2)]
    with ThreadPoolExecutor() as pool, connection.transaction():
        connection.execute("LOCK events")
        answer = pool.submit(ada.send, games[0], f"{games[0]['position']['rack'][0]}:a1")
        time.sleep(2.1)
    clock = ok(answer.result(), 201)["clock"]
    assert clock["black"] > 0
    assert clock["white"] == 2
    # With no worker to let the flag fall, the late move itself does.
    late = ada.send(games[1], "E:a1")
    records = [ada.read(f"/games/{game['id']}/record") for game in games]
    assert records[0]["events"][2]["body"]["waited"] > 1000
    terminal("verify", records[0])
    assert "is right" in terminal("verify", records[1], "--refusal", ok(late, 409)["refusal"])


@pytest.mark.slow
def test_a_key_is_rotated_under_a_running_server_and_old_receipts_hold(terminal, own_server):
    ada, bob = own_server.sign_up(), own_server.sign_up()
    game = ada.move(ada.start_game(bob))
    terminal("keys", "rotate")
    terminal("keys", "rotate")
    later = bob.move(game)
    new, _, old = keys = own_server.read("/keys")["keys"]
    assert [key["retired_at"] is None for key in keys] == [True, False, False]
    assert (game["receipt"]["key_id"], later["receipt"]["key_id"]) == (old["key_id"], new["key_id"])
    record = ada.read(f"/games/{game['id']}/record")
    for pin in ((), ("--key", old["public_key"]), ("--key", new["public_key"])):
        said = terminal("verify", record, "--receipt", [game, later], *pin)
        assert said.count("nothing up to that move has been rewritten") == 2
    latest = own_server.get("/checkpoints/latest").text
    assert notes.is_signed(latest, [bytes.fromhex(new["public_key"])])
    assert "is the store's checkpoint" in terminal("audit", "--checkpoint", latest.encode())
    assert "there is no key" in terminal("keys", "rotate", "--data", "elsewhere", status=2)


@pytest.mark.slow
def test_the_platform_signs_every_head_by_itself_and_anyone_can_fetch_it(stack, api, ada, bob):
    receipt = ada.move(ada.start_game(bob))["receipt"]
    line = f"head {receipt['stream']} 3 {receipt['hash']}"
    signed = "SELECT number FROM checkpoints WHERE strpos(note, %s) > 0"
    ((number,),) = eventually(lambda: stack.sql(signed, line))
    assert line in api.get(f"/checkpoints/{number}").text
    assert Checkpoint.from_note(api.get("/checkpoints/latest").text).number >= number
    refused(api.get(f"/checkpoints/{10**30}"), 404)


def test_a_server_does_not_sign_or_pass_a_damaged_history(own_server, connection):
    game = own_server.sign_up().challenge(None)
    connection.execute("ALTER TABLE events DISABLE TRIGGER ALL")
    connection.execute("UPDATE events SET canonical = replace(canonical, 'true', 'false')")
    assert "event 1" in refused(own_server.get(f"/games/{game['id']}/record"), 409)
    assert own_server.read(f"/games/{game['id']}/verification")["verified"] is False


def test_the_guides_commands_run_as_they_are_printed(stack, ada, tmp_path):
    game = ada.move(ada.challenge("bot-novice"))
    script = re.search(r"```bash\n(.*?)```", (ROOT / "docs/auditing.md").read_text(), re.DOTALL)[1]
    (tmp_path / ".venv").symlink_to(sys.prefix)
    done = subprocess.run(
        ["bash", "-euc", script.replace("http://127.0.0.1:8000", stack.url)],
        cwd=tmp_path,
        env=environment(GAME=game["id"], no_proxy="127.0.0.1"),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "which you pinned" in done.stdout
    assert f"1. {game['moves'][0]}" in done.stdout
