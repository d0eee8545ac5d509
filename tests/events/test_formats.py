"""The vectors were worked out with openssl and sha256sum. They may never change."""

import json
from collections import Counter

import pytest
import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from hypothesis import given
from hypothesis import strategies as st

from tests.support.forgery import SIGNER
from tests.support.stack import ROOT
from wyps._engine.lexicons.shipped import SHIPPED
from wyps._engine.lexicons.words import WordList
from wyps._engine.variants import VARIANTS
from wyps._events import fair_bag, notes
from wyps._events.event import Event, Head, NewEvent, canonical
from wyps._events.signing import Signer, is_signed
from wyps._services.audit.checkpoints import Checkpoint, hash_of
from wyps._services.audit.verify import verify

VECTORS = json.loads((ROOT / "docs" / "test-vectors.json").read_text())


def test_an_events_bytes_and_hash():
    body = {"move": "CAT:a3-b3*-b4", "drawn": "ES", "spent": 1500, "outage": 0, "ending": None}
    head = Head("game/exampleabcde", 2, "ab" * 32)
    event = Event.after(head, NewEvent("move-played", 1, body), 1_800_000_000_000)
    assert {"canonical": event.hashed_bytes.decode(), "hash": event.hash} == VECTORS["event"]


@pytest.mark.parametrize("number", [0.5, 1.0, 2**53])
def test_numbers_that_languages_write_differently_are_refused(number):
    with pytest.raises(ValueError, match=str(number)):
        canonical({"deep": [number]})


@pytest.mark.parametrize("case", VECTORS["draws"])
def test_draws(case):
    seed = bytes.fromhex(case["seed"])
    drawn = fair_bag.draw(seed, case["game"], case["moves"], case["left"][::-1], len(case["drawn"]))
    assert (fair_bag.commitment(seed), drawn) == (case["commitment"], case["drawn"])


def test_every_stone_is_equally_likely():
    drawn = Counter(fair_bag.draw(b"seed", str(game), [], "AABC", 1) for game in range(4000))
    assert drawn == pytest.approx({"A": 2000, "B": 1000, "C": 1000}, abs=100)


def test_a_number_that_would_bias_the_draw_is_skipped(monkeypatch):
    numbers = iter([2**256 - 1, 2])
    monkeypatch.setattr(fair_bag.hmac, "digest", lambda *_: next(numbers).to_bytes(32))
    assert fair_bag.draw(b"seed", "game", [], "ABC", 1) == "C"


def test_a_receipt():
    case = VECTORS["receipt"]
    signer = Signer(Ed25519PrivateKey.from_private_bytes(bytes.fromhex(case["private_key"])))
    receipt = signer.receipt(Head("game/exampleabcde", 3, VECTORS["event"]["hash"]))
    assert (receipt, signer.public_key.hex()) == (case["receipt"], case["public_key"])
    assert is_signed("receipt", receipt, signer.public_key)
    assert not is_signed("record", receipt, signer.public_key)
    for field in receipt:
        assert not is_signed("receipt", receipt | {field: "00"}, signer.public_key)


@pytest.mark.parametrize(("variant", "digest"), VECTORS["lexicons"].items())
def test_every_lexicon_that_was_ever_a_default_still_ships(variant, digest):
    assert {entry.digest: entry.lexicon.digest for entry in SHIPPED}[digest] == digest
    assert VARIANTS[variant].lexicon in {entry.lexicon for entry in SHIPPED}


def test_a_word_lists_text_and_hash():
    lexicon = WordList.of(["ÖL", "STRASSE", "BÄR"], "ABEEILRSSSTÄÖ")
    assert {"text": lexicon.text, "hash": lexicon.digest} == VECTORS["word_list"]


_ATOMS = st.none() | st.booleans() | st.integers(1 - 2**53, 2**53 - 1) | st.text()


@given(st.recursive(_ATOMS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner)))
def test_the_quick_canonical_form_is_rfc_8785(value):
    awkward = ["".join(map(chr, range(256))), "\u2028", {"\U00010000": 1, "\uffff": 2}]
    for each in (value, *awkward):
        assert canonical(each) == rfc8785.dumps(each)


def test_a_refusal_and_a_handover():
    refusal, handover = VECTORS["refusal"], VECTORS["handover"]["handover"]
    attempt = {name: refusal[name] for name in ("player", "move", "ply", "arrived", "deadline")}
    assert SIGNER.refusal(Head(refusal["stream"], 3, refusal["hash"]), attempt) == refusal
    assert SIGNER.handover(bytes.fromhex(handover["successor"]), handover["time"]) == handover


@pytest.mark.parametrize("case", VECTORS["checkpoints"]["notes"])
def test_checkpoints(case):
    assert notes.verifier_key(SIGNER.public_key) == VECTORS["checkpoints"]["verifier_key"]
    assert notes.sign(SIGNER, Checkpoint.from_note(case["note"]).text) == case["note"]
    witnessed = case["note"] + "\u2014 witness.example AAAAAAAA\n"
    assert notes.is_signed(witnessed, [SIGNER.public_key])
    assert hash_of(witnessed) == case["hash"]


def test_the_example_record_verifies_for_ever():
    record = json.loads((ROOT / "docs" / "example-record.json").read_bytes())
    report = verify(record, pins={SIGNER.public_key.hex()})
    assert "Ada (Black) against Zoë (White)" in report.title
    assert "the key that you pinned handed over" in report.established[-1]
