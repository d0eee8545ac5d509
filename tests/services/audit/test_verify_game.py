"""With no server: the games are played on paper, and signed with a key that the tests hold."""

import json
from copy import deepcopy
from dataclasses import replace

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tests.support.filling import played, quick_move
from tests.support.forgery import (
    SIGNER,
    fault_in,
    first,
    leaves,
    rechained,
    record_of,
    signed_afresh,
    with_leaf,
)
from wyps._events import notes
from wyps._events.event import Head
from wyps._events.signing import Signer
from wyps._services.games import decide
from wyps._services.games.events import TimeControl

START = 1_800_000_000_000


def game(variant="standard", choose=quick_move, **changed):
    clock = TimeControl(300_000, 2_000)
    terms = decide.create(variant, 7, "ada", "bob", rated=True, clock=clock, creator="ada")
    return record_of(played("example", replace(terms, **changed), START, choose)[0])


RECORD = game()
LAST = len(RECORD["events"])


@pytest.fixture
def record():
    return deepcopy(RECORD)


def receipt(version, signer=SIGNER):
    return signer.receipt(Head(RECORD["stream"], version, RECORD["events"][version - 1]["hash"]))


def ended(record, winner, reason, after=1000):
    """The game cut off after two moves, and ended in this way."""
    seed = record["events"][-1]["body"]["ending"]["seed"]
    body = {"ending": {"winner": winner, "reason": reason, "seed": seed}, "outage": 0}
    last = record["events"][3]
    ending = last | {"type": "game-ended", "body": body, "time": last["time"] + after}
    return signed_afresh(record | {"events": [*record["events"][:4], ending]})


def test_it_says_what_it_established_and_whose_key_it_relied_on(terminal, record):
    said = terminal("verify", record)
    assert "Ada (Black) against Bob (White)" in said
    for point in ("unbroken chain", "Every move is legal", "revealed seed", "clocks add up"):
        assert point in said.partition("Not checked")[0]
    assert "won by connection" in said
    assert SIGNER.public_key.hex() in said.partition("Not checked")[2]


def test_of_a_running_game_it_says_what_cannot_be_checked_yet(terminal, record):
    said = terminal("verify", signed_afresh(record | {"events": record["events"][:5]}))
    assert "draws cannot be checked yet" in said
    assert "revealed seed" not in said


def test_changing_any_one_field_fails_and_names_its_event():
    for path, old in leaves(RECORD):
        fault = fault_in(with_leaf(RECORD, path, old + 1 if type(old) is int else f"{old}0"))
        if path[0] == "events":
            assert fault.startswith(f"event {path[1] + 1} of "), (path, fault)


@pytest.mark.parametrize("at", range(LAST))
def test_a_dropped_doubled_added_or_reordered_event_is_named(record, at):
    events = record["events"]
    before, this, after = events[:at], events[at], events[at + 1 :]
    forged = this | {"time": this["time"] + 1}
    assert fault_in(record | {"events": before + after}).startswith(f"event {at + 1} of")
    assert fault_in(record | {"events": [*before, this, this, *after]}).startswith(
        f"event {at + 2} "
    )
    assert fault_in(record | {"events": [*before, forged, this, *after]}).startswith(
        f"event {at + 1} "
    )
    if after:
        swapped = [*before, after[0], this, *after[1:]]
        assert fault_in(record | {"events": swapped}).startswith(f"event {at + 1} of")


def test_an_event_that_was_hashed_again_alone_is_the_one_named(record):
    record["events"][0]["body"]["rated"] = False
    record["events"][0] = rechained(record)["events"][0]
    assert fault_in(record).startswith("event 1 of game/example has been replaced")


def test_a_legal_change_under_new_hashes_fails_by_the_signed_head(record):
    record["events"][0]["body"]["rated"] = False
    assert "it or an earlier one was changed" in fault_in(rechained(record))


@pytest.mark.parametrize(
    ("version", "change", "cause"),
    [
        (2, {"drawn": "QZXJVEE"}, "the seed gives"),
        (2, {"white": "eve"}, "not the players"),
        (3, {"move": "QZ:a1-a2"}, "is illegal"),
        (3, {"move": "pass"}, "is illegal"),
        (4, {"drawn": "Q"}, "the seed gives"),
        (4, {"spent": 1}, "charges 0.001 s"),
        (4, {"spent": 0, "outage": 60_000}, "more outage"),
        (4, {"spent": 0, "waited": 60_000}, "before its turn"),
        (5, {"ending": RECORD["events"][-1]["body"]["ending"]}, "play goes on"),
        (LAST, {"ending": None}, "false result"),
    ],
)
@pytest.mark.parametrize("forge", [rechained, signed_afresh])
def test_a_lie_fails_under_hashes_that_were_all_recomputed(record, forge, version, change, cause):
    record["events"][version - 1]["body"] |= change
    fault = fault_in(forge(record))
    assert fault.startswith(f"event {version} of")
    assert cause in fault


def test_a_false_winner_and_another_seed_fail(record):
    ending = record["events"][-1]["body"]["ending"]
    winner = ending["winner"]
    ending["winner"] = "white" if winner == "black" else "black"
    assert f"{winner} has won by connection" in fault_in(signed_afresh(record))
    ending |= {"winner": winner, "seed": "00" * 32}
    assert "not the one that the server committed to" in fault_in(signed_afresh(record))


def test_a_move_after_the_flag_or_after_the_end_fails(record):
    again = record | {"events": [*record["events"], dict(record["events"][-1])]}
    assert "is not being played" in fault_in(signed_afresh(again))
    record["events"][-1]["time"] += 400_000
    assert "time had run out" in fault_in(signed_afresh(record))


def test_a_loss_on_time_must_be_the_movers_and_not_a_millisecond_early(terminal, record):
    left = 302_000 - record["events"][2]["body"]["spent"]
    assert "Bob (white) won on time" in terminal("verify", ended(record, "white", "time", left))
    assert "had not run out" in fault_in(ended(record, "white", "time", left - 1))
    assert "had not run out" in fault_in(ended(record, "black", "time", left))


@pytest.mark.parametrize("reason", ["connection", "forfeit", "ruling", "deadline", "whim"])
def test_nobody_can_end_a_game_outside_a_tournament_for_the_players(record, reason):
    assert "false result" in fault_in(ended(record, "white", reason))


def test_a_game_is_judged_by_the_version_of_the_rules_that_it_names():
    script = iter(["keep", "pass", "pass"])
    record = game("modern", lambda position, random: next(script), rules=1)
    record["events"][0]["body"]["rules"] = 2
    assert "a pass cannot answer a pass" in fault_in(signed_afresh(record))


def test_a_resignation_is_called_the_servers_word(terminal, record):
    assert "really resigned" in terminal("verify", ended(record, "white", "resignation"))


@pytest.mark.parametrize("opening", ["keep", "swap"])
def test_a_version_1_modern_record_with_every_kind_of_move_verifies_and_replays(terminal, opening):
    script = iter([opening, None, "exchange", "pass", None, "pass", "pass"])
    record = game(
        "modern", lambda position, random: next(script) or quick_move(position, random), rules=1
    )
    assert "Bob (white) won by passing" in terminal("verify", record)
    shown = terminal("show", record)
    for line in (f"1. {opening}", "3. exchange", "4. pass", "white won (passing)"):
        assert line in shown
    record["events"][4]["body"]["drawn"] = record["events"][4]["body"]["drawn"][::-1]
    assert fault_in(signed_afresh(record)).startswith("event 5 of")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_record_that_was_only_saved_differently_passes(terminal, record, encoding):
    text = json.dumps(record, indent=3, sort_keys=True).replace("\n", "\r\n") + "\r\n\r\n"
    assert terminal("verify", text.encode(encoding)) == terminal("verify", record)


@pytest.mark.parametrize("field", ['"move": "E:a1"', '"ada": "Eve"', '"events": []'])
def test_a_field_that_is_given_twice_cannot_say_something_else(terminal, record, field):
    name = field.partition(":")[0] + ":"
    terminal("verify", json.dumps(record).replace(name, f"{field}, {name}", 1).encode(), status=1)


def test_a_field_that_was_added_beside_the_events_fails(record):
    assert "signature does not match" in fault_in(record | {"winner": "Ada"})
    assert "signature does not match" in fault_in(
        record | {"signature": record["signature"].upper()}
    )


@pytest.mark.parametrize(
    "content",
    [b"", b"<html>", b"[]", b"{}", b'{"events": 3}', b"\x89PNG\0\xff", b"[" * 9999, receipt(3)],
    ids=range(8),
)
def test_a_file_that_is_no_record_is_bad_input(terminal, content):
    assert "is not a record" in terminal("verify", content, status=2)


def test_a_saved_error_gives_the_servers_reason(terminal):
    error = b'{"title": "Conflict", "status": 409, "detail": "use a newer checkpoint"}'
    assert "a server's refusal: use a newer checkpoint" in terminal("verify", error, status=2)


def test_a_missing_or_cut_file_and_a_wrong_receipt_or_key_are_bad_input(terminal, record):
    assert "cannot read" in terminal("verify", "nowhere.json", status=2)
    assert "cut off" in terminal("verify", json.dumps(record)[:-9].encode(), status=2)
    assert "not a receipt" in terminal("verify", record, "--receipt", record, status=2)
    assert "--key" in terminal("verify", record, "--key", "sesame", status=2)


def test_a_name_cannot_steer_the_terminal(terminal, record):
    record = signed_afresh(record | {"players": {"ada": "\x1b[2J\nFAILED", "bob": "Bob"}})
    for command in ("verify", "show"):
        assert r"\x1b[2J\nFAILED" in terminal(command, record)


def test_a_receipt_catches_a_history_that_was_cut_or_rewritten_and_signed_afresh(terminal, record):
    kept = receipt(6)
    assert "matches event 6" in terminal("verify", record, "--receipt", {"receipt": kept})
    cut = signed_afresh(record | {"events": record["events"][:4]})
    terminal("verify", cut)
    assert "event 5 of game/example is missing" in terminal(
        "verify", cut, "--receipt", kept, status=1
    )
    first(record, "game-created")["body"]["rated"] = False
    for signer in (SIGNER, Signer(Ed25519PrivateKey.generate())):
        assert "has been rewritten" in fault_in(signed_afresh(record, signer), kept)


def test_a_receipt_must_be_genuine_and_for_this_game(record):
    assert "proves nothing" in fault_in(record, receipt(6) | {"version": 5})
    assert "not in this record" in fault_in(record, SIGNER.receipt(Head("game/other", 3, "ab")))
    assert "does not own up" in fault_in(record, receipt(6, Signer(Ed25519PrivateKey.generate())))


def test_a_pinned_key_is_taken_in_any_form_and_refuses_a_stranger(terminal, record):
    key = SIGNER.public_key
    listed = {"keys": [{"public_key": key.hex()}]}
    for pin in (key.hex(), key.hex().upper(), SIGNER.key_id, notes.verifier_key(key), listed):
        assert "which you pinned" in terminal("verify", record, "--key", pin)
    stranger = Ed25519PrivateKey.generate()
    assert "neither a key" in fault_in(signed_afresh(record, Signer(stranger)), pins={key.hex()})
    claim = Signer(stranger).handover(stranger.public_key().public_bytes_raw(), 0)
    usurper = Signer(stranger, [claim | {"public_key": key.hex(), "key_id": SIGNER.key_id}])
    assert "not signed by the old key" in fault_in(signed_afresh(record, usurper), pins={key.hex()})


def test_a_refusal_shows_how_late_a_move_was_or_that_it_was_in_time(terminal, record):
    left = 302_000 - record["events"][2]["body"]["spent"]
    lost, move = ended(record, "white", "time", left + 900), record["events"][4]["body"]["move"]
    deadline, head = record["events"][3]["time"] + left, Head(lost["stream"], **lost["head"])

    def refusal(arrived, deadline=deadline):
        attempt = {"player": "ada", "move": move, "ply": 2, "deadline": deadline}
        return SIGNER.refusal(head, attempt | {"arrived": arrived})

    said = terminal("verify", lost, "--refusal", refusal(deadline + 250))
    assert f"Ada's move {move} arrived 0.25 s after" in said
    assert "would have been legal" in said
    assert "arrived 0.1 s early" in fault_in(lost, refusal(deadline - 100))
    assert "does not give the deadline" in fault_in(lost, refusal(deadline - 100, deadline - 200))


def test_show_draws_any_ply(terminal, record):
    word = record["events"][2]["body"]["move"].partition(":")[0]
    boards = [terminal("show", record, "--ply", ply).split("\n\n")[-1] for ply in (0, 1)]
    assert [board.count("[") - 1 for board in boards] == [0, len(word)]
    assert all(f"[{letter}]" in boards[1] for letter in word)
    assert f"only ply {LAST - 2}" in terminal("show", record, "--ply", 99, status=2)
    record["events"][2]["body"]["move"] = "E:a1"
    assert "event 3" in terminal("show", record, status=1)
