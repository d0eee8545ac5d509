"""Pages that are told of changes, and never ask."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.client import ok
from tests.support.organiser import Cup
from tests.support.visitor import PHONE

A_BOARD = re.compile(r"/games/\w+$")


def requests_of(visitor):
    """The addresses that it asks for from now on, besides assets."""
    asked = []
    visitor.context.on("request", lambda r: "/assets/" in r.url or asked.append(r.url))
    return asked


def linked(visitor, path, page=None):
    page = page or visitor.page
    with page.expect_response(re.compile("/live")):
        page.goto(path)
    return page


def test_a_round_takes_both_colours_to_the_board_and_its_end_says_what_comes_next(visit, stack):
    cup = Cup(stack, "round-robin", 2, cycles=2, review_pairings=True, clock={"initial": 600})
    first, second = visit(cup.players[0]), visit(cup.players[1], **PHONE)
    linked(first, cup.path)
    linked(second, f"{cup.path}/pairings")
    cup.start().now()
    ok(cup.direct("pairings/approve", round=1))
    for visitor in (first, second):
        expect(visitor.page).to_have_url(A_BOARD)
    game = cup.game_of(cup.players[0])["game"]

    for visitor in (first, second):
        visitor.page.locator("#word").dispatch_event("input")
    ok(cup.direct(f"games/{game}/time", seconds=120, colour="white", reason="Noise."))
    expect(second.page.locator("#toast")).to_have_text("Time was added: 2 min for White.")
    second.page.get_by_text("Call the director").click()
    second.press("Call")
    expect(second.page.locator("#call")).to_contain_text("The director has been called")
    (call,) = cup.director.read(f"{cup.path}/calls")["items"]
    cup.director.request("DELETE", f"{cup.path}/calls/{call['id']}")
    expect(second.page.locator("#call")).not_to_contain_text("has been called")

    first.confirm("Resign")
    expect(second.page.locator("#next-round")).to_contain_text(
        "The pairings of round 2 await the director. You have 1 point, and place 1 of 2."
    )
    first.page.get_by_role("link", name="Back to the tournament").click()
    expect(first.page.get_by_label("Standings")).to_be_visible()
    ok(cup.direct("pairings/approve", round=2))
    following = cup.game_of(cup.players[0])["game"]
    for visitor in (first, second):
        expect(visitor.page).to_have_url(f"/games/{following}")
    first.confirm("Resign")
    expect(second.page.locator("#next-round")).to_contain_text("The tournament is over.")


def test_a_player_elsewhere_is_told_with_a_sound_and_stays_where_they_are(visit, stack):
    cup = Cup(stack, "round-robin", 2)
    white = visit(cup.players[1])
    page = linked(white, "/rules")
    page.locator(".menu summary").click()
    white.press("Sound at a game's start: off")
    page.evaluate(
        "() => { window.tones = 0; const start = OscillatorNode.prototype.start;"
        " OscillatorNode.prototype.start = function () { tones++; start.call(this); }; }"
    )
    cup.start()
    expect(page.locator("#begun")).to_contain_text("Your tournament game has begun.")
    expect(page.get_by_label("Inbox, 1 unread")).to_be_visible()
    assert (page.url, page.evaluate("tones")) == (f"{stack.url}/rules", 1)
    cup.players[0].move(cup.game(cup.game_of(cup.players[0])))
    expect(page.locator("#turns")).to_have_text("Your move · 1")
    page.get_by_role("link", name="Go to the board").click()
    expect(white.status).to_contain_text("Your move")


@pytest.mark.slow
def test_eight_tabs_stay_live_and_ask_for_nothing_while_nothing_happens(visit, stack, ada, bob):
    cup = Cup(stack, "swiss")
    games, player = [bob.start_game(ada) for _ in range(7)], visit(ada)
    stack.settle()
    table = linked(player, cup.path)
    tabs = [linked(player, f"/games/{game['id']}", player.context.new_page()) for game in games]
    for game, tab in zip(games, tabs, strict=True):
        bob.move(game)
        expect(tab.locator("#status")).to_contain_text("Your move")

    # The tab that holds the stream closes, and another takes it over.
    tabs.pop().close()
    expect(table.get_by_role("main")).to_contain_text("0 players so far")
    cup.enter(bob)
    expect(table.get_by_role("main")).to_contain_text("1 player so far")
    ada.move(ada.game(games[0]))
    expect(tabs[0].locator("#moves li")).to_have_count(2)

    asked = requests_of(player)
    player.page.wait_for_timeout(6000)
    assert asked == []
