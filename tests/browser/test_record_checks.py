"""The game page's own check of a record: its code against the test vectors, and then the page."""

import json
import os
import subprocess
from copy import deepcopy
from pathlib import Path

import pytest
from deno import find_deno_bin
from playwright.sync_api import expect

from tests.support.client import longest_move, ok
from tests.support.filling import played
from tests.support.forgery import SIGNER, record_of, signed_afresh
from tests.support.stack import ROOT
from tests.support.visitor import PHONE
from wyps._engine.position import state_of
from wyps._events.event import Head
from wyps._services.games import decide

VECTORS = json.loads((ROOT / "docs/test-vectors.json").read_text())


def in_javascript(*questions):
    done = subprocess.run(
        [find_deno_bin(), "run", "--no-remote", Path(__file__).with_name("record_checks.js")],
        input=json.dumps([[name, given] for name, *given in questions]),
        env=os.environ | {"DENO_NO_UPDATE_CHECK": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_hashes_draws_and_signatures_are_those_of_the_test_vectors():
    event, key = json.loads(VECTORS["event"]["canonical"]), VECTORS["receipt"]["public_key"]
    receipt, handover = VECTORS["receipt"]["receipt"], VECTORS["handover"]["handover"]
    cases = [
        (("canonical", dict(reversed(event.items()))), VECTORS["event"]["canonical"]),
        (("hashOf", event), VECTORS["event"]["hash"]),
        (("idOf", key), receipt["key_id"]),
        (("isSigned", "receipt", receipt, key), True),
        (("isSigned", "refusal", VECTORS["refusal"], key), True),
        (("isSigned", "handover", handover, key), True),
        (("isSigned", "refusal", receipt, key), False),
        (("isSigned", "receipt", receipt | {"version": 4}, key), False),
        (("isSigned", "receipt", receipt, handover["successor"]), False),
    ]
    for case in VECTORS["draws"]:
        given = (case["seed"], case["game"], case["moves"], case["left"][::-1], len(case["drawn"]))
        cases += [(("draw", *given), case["drawn"])]
        cases += [(("commitmentTo", case["seed"]), case["commitment"])]
    assert in_javascript(*(asked for asked, _ in cases)) == [due for _, due in cases]


def with_exchanges(position, random):
    if "swap" in position.actions:
        return random.choice(("keep", "swap"))
    if "exchange" in position.actions and random.random() < 0.3:
        return "exchange"
    return random.choice(position.moves(max_length=3))


def whole_game(id, variant, **choice):
    terms = decide.create(variant, 7, "ada", "bob", rated=False, clock=None, creator="ada")
    events, game = played(id, terms, 1_800_000_000_000, **choice)
    return record_of(events), state_of(game.position).lexicon.stones, game


def test_honest_games_verify_with_stones_put_back_too():
    games = [whole_game("first", "standard")]
    games += [whole_game(f"game{n}", "modern", choose=with_exchanges) for n in range(6)]
    assert {"swap", "keep", "exchange"} <= {move for *_, game in games for move in game.moves}
    asked = [("checkRecord", game.id, record, stones, None) for record, stones, game in games]
    for verdict in in_javascript(*asked):
        assert verdict["fault"] is None
        assert "as the seed gives them" in verdict["established"][1]


def test_each_kind_of_forgery_is_named():
    record, stones, _ = whole_game("first", "standard")
    receipt = SIGNER.receipt(Head(record["stream"], 5, record["events"][4]["hash"]))

    def changed(index, **body):
        copy = deepcopy(record)
        copy["events"][index]["body"].update(body)
        return copy

    ending = record["events"][-1]["body"]["ending"]
    cases = [
        (record, receipt, None),
        (changed(3, spent=1), None, "event 4 does not match its hash"),
        (record | {"events": record["events"][1:]}, None, "event 1 does not follow"),
        (record | {"events": record["events"][:-1]}, None, "do not end where"),
        (record | {"players": {}}, None, "signature does not match"),
        (record | {"stream": "game/other"}, None, "another game's"),
        (record | {"events": None}, None, "not a whole record"),
        (signed_afresh(changed(3, drawn="QZ")), None, "event 4 draws QZ"),
        (signed_afresh(changed(-1, ending=ending | {"seed": "00" * 32})), None, "committed"),
        (signed_afresh(changed(-1, ending=ending | {"seed": ""})), None, "not revealed"),
        (signed_afresh(changed(3, spent=1)), receipt, "not the one in your receipt"),
        (record, receipt | {"signature": "00" * 64}, "none of the record's keys"),
    ]
    verdicts = in_javascript(*(("checkRecord", "first", r, stones, kept) for r, kept, _ in cases))
    for (*_, cause), verdict in zip(cases, verdicts, strict=True):
        assert cause in verdict["fault"] if cause else verdict["fault"] is None


@pytest.mark.slow
def test_the_page_holds_the_record_to_its_own_receipt_and_asks_the_server_nothing(visit, ada, bob):
    game = ada.start_game(bob)
    player = visit(ada, **PHONE)
    asked, page = [], player.page
    page.on("request", lambda request: asked.append(request.url))
    player.open(f"/games/{game['id']}")
    player.play(game, longest_move(game), "tap")
    ok(bob.post(f"/games/{game['id']}/resign"))
    assert not [url for url in asked if "checks.js" in url]
    page.get_by_text("Record and sharing").click()
    verdict = page.locator("#verification")
    for said in ("verifies in this browser", "as the seed gives", "kept matches event 3", "adds"):
        expect(verdict).to_contain_text(said)
    assert not [url for url in asked if url.endswith("/verification")]

    record = ada.read(f"/games/{game['id']}/record")
    record["events"][2]["body"]["spent"] += 1
    page.route("**/record", lambda route: route.fulfill(json=signed_afresh(record)))
    page.route("**/record", lambda route: route.abort(), times=1)
    page.reload()
    page.get_by_text("Record and sharing").click()
    expect(verdict).to_contain_text("nothing was checked")
    player.press("Try again")
    expect(verdict).to_contain_text("event 3 is not the one in your receipt")


@pytest.mark.slow
def test_without_webcrypto_the_page_says_that_it_has_only_the_servers_word(visit, ada, bob):
    reader = visit()
    reader.context.add_init_script("delete Crypto.prototype.subtle")
    page = reader.open(f"/games/{ada.start_game(bob)['id']}")
    page.get_by_text("Record and sharing").click()
    expect(page.locator("#verification")).to_contain_text("not on HTTPS")
    expect(page.locator("#verification")).to_contain_text("The server says that the record")
