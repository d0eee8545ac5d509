import re
import threading

import pytest

from tests.support.client import longest_move, ok, refused
from tests.support.moderators import new_moderator, sanction
from tests.support.organiser import Cup
from tests.support.stack import Stack, eventually, wyps
from wyps._services.core.texts import HIDDEN


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    """A backup taken during play, and a move that was made after it."""
    folder = tmp_path_factory.mktemp("backup")
    with Stack(folder / "old") as old:
        cup = Cup(old, "round-robin", field=3, clock={"initial": 600}).start()
        cup.finish_round()
        ada, bob, busy = cup.players
        game = ada.start_game(bob)
        move = longest_move(game)
        saved = ok(ada.send(game, move), 201)
        moderator, cheat = new_moderator(old), ada.sign_up()
        annulled = bob.move(cheat.move(cheat.start_game(bob)))["id"]
        ok(bob.post(f"/games/{annulled}/resign"))
        ok(cheat.post(f"/games/{annulled}/messages", text="Easy"), 201)
        ok(bob.post("/reports", game=annulled, reason="Too easy"), 201)
        ok(moderator.post("/hide", tournament=cup.id))
        final = Cup(old, "round-robin", field=2).start()
        final.play_out()
        version = ok(final.direct("final"))["version"]
        ok(final.players[1].post(f"{final.path}/appeals", version=version, reason="Too soon"), 201)
        moderation = moderator, sanction(moderator, cheat, "cheating"), annulled, final
        evidence = f"/players/{cheat.name}/fair-play"
        eventually(lambda: moderator.read(evidence)["status"] == "ready")
        done = threading.Event()

        def keep_playing():
            while not done.is_set():
                busy.play_out(busy.challenge("bot-novice"))

        player = threading.Thread(target=keep_playing)
        player.start()
        backup = wyps("backup", folder / "backup.zip", "--data", old.data)
        done.set()
        player.join()
        assert backup.returncode == 0, backup.stderr
        bob.move(saved)
        (folder / "kept.txt").write_bytes(bob.get("/checkpoints/latest").content)
    return folder, cup, game, move, saved, moderation


@pytest.mark.slow
def test_a_restored_platform_passes_the_audit_says_so_and_carries_on(story):
    folder, cup, game, move, saved, moderation = story
    assert (folder / "backup.zip").stat().st_mode & 0o077 == 0
    restored = wyps("restore", folder / "backup.zip", "--data", folder / "new")
    assert restored.returncode == 0, restored.stderr
    with Stack(folder / "new") as new:
        cup.stack = new
        for client in (cup.anyone, cup.director, *cup.players):
            client.url = new.url
        ada, bob, _ = cup.players
        assert ok(ada.send(game, move))["receipt"] == saved["receipt"]
        assert bob.move(saved)["ply"] == 2
        assert cup.play_out()["status"] == "finished"
        moderator, lift, annulled, final = moderation
        moderator.url = final.director.url = new.url
        queue = moderator.read_all("/reports")
        assert [report["reason"] for report in queue] == ["Too easy", "Too soon"]
        said = ok(bob.post(f"/games/{annulled}/messages", text="Was it?"), 201)["items"]
        assert [message["text"] for message in said] == ["Easy", "Was it?"]
        assert wyps("rebuild", "--data", new.data).returncode == 0
        assert (cup.now()["name"], bob.read(f"/games/{annulled}")["reason"]) == (HIDDEN, "annulled")
        assert moderator.read(final.path)["final_at"]
        evidence = moderator.read(f"/players/{bob.read(f'/games/{annulled}')['black']}/fair-play")
        assert (evidence["status"], evidence["moves"]) == ("ready", 1)
        assert "declared final" in refused(final.direct("rounds/1/replay", reason="Again"), 403)
        ok(moderator.post(lift, reason="A mistake"))
        assert bob.read(f"/games/{annulled}")["reason"] == "resignation"
        audit = wyps("audit", "--data", new.data)
        assert audit.returncode == 0, audit.stdout + audit.stderr
        notice = restored.stdout.partition("\n\n")[2]
        number = re.search(r"number (\d+)", notice)[1]
        assert "\nrestored " in notice
        assert ada.get(f"/checkpoints/{number}").text == notice
        # One who kept a checkpoint of what was lost is told why.
        explained = wyps("audit", "--data", new.data, "--checkpoint", folder / "kept.txt")
        assert "restore" in explained.stdout + explained.stderr
        with pytest.raises(Exception, match="immutable"):
            new.sql("DELETE FROM events")


def test_a_platform_that_is_stopped_can_be_saved_and_loaded_into_a_server_of_ones_own(
    story, empty_database, tmp_path
):
    saved = wyps("backup", tmp_path / "cold.zip", "--data", story[0] / "old")
    assert saved.returncode == 0, saved.stderr
    options = {
        "input": (tmp_path / "cold.zip").read_bytes(),
        "env": {"WYPS_DATABASE_URL": empty_database},
    }
    assert wyps("restore", "-", "--data", tmp_path / "a", **options).returncode == 0
    again = wyps("restore", "-", "--data", tmp_path / "b", **options)
    assert (again.returncode, "database is not empty" in again.stderr) == (2, True)
    assert list((tmp_path / "b").iterdir()) == []


def test_nothing_is_restored_over_data_or_from_a_damaged_file(story, tmp_path):
    whole = (story[0] / "backup.zip").read_bytes()
    over = wyps("restore", "-", "--data", story[0] / "old", input=whole)
    assert (over.returncode, "is not empty" in over.stderr) == (2, True)
    middle = whole.index(b"tables/events") + 200
    for damaged in (whole[:-100], whole[:middle] + b"flipped" + whole[middle + 7 :]):
        done = wyps("restore", "-", "--data", tmp_path / "new", input=damaged)
        assert (done.returncode, done.stderr.count("\n")) == (2, 1)
        assert not (tmp_path / "new").exists()
