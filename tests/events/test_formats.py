"""The vectors were worked out with openssl and sha256sum. They may never change."""

import json
from collections import Counter

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from engine.variants import VARIANTS
from events import fair_bag
from events.event import Event, Head, NewEvent, canonical
from events.signing import Signer, is_signed
from tests.support.stack import ROOT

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
def test_the_hashes_that_games_pin_their_lexicons_by(variant, digest):
    assert VARIANTS[variant].lexicon.digest == digest
