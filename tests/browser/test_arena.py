import re
from contextlib import ExitStack

import pytest
import requests
from playwright.sync_api import expect

from tests.support.client import ok
from tests.support.organiser import Cup
from tests.support.stack import eventually
from wyps._services.web.live.subjects import CROWD

PHONE = {"viewport": {"width": 375, "height": 700}}


def test_a_player_joins_pauses_comes_back_and_plays_past_the_end(stack, visit, ada, bob):
    arena = Cup(stack, "arena", duration=600).start()
    player = visit(ada, **PHONE)
    page = player.open(arena.path)
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"9:\d\d left"))
    player.press("Join")
    expect(page.locator("#presence")).to_contain_text("Waiting for an opponent")

    arena.enter(bob)
    page.wait_for_url("**/games/*")
    game = page.url.rpartition("/")[2]
    player.press("Pause after this game")
    expect(page.get_by_role("button", name="I am back")).to_be_visible()
    ok(bob.post(f"/games/{game}/resign"))
    expect(page.locator("#presence")).to_contain_text("You are paused")
    expect(page.locator("#presence")).to_contain_text("You have 1 point")

    player.press("I am back")
    page.wait_for_url(lambda url: "/games/" in url and game not in url)
    ok(arena.director.patch(arena.path, duration=1))
    expect(page.locator("#arena")).to_contain_text("this game does not count")
    ok(bob.post(f"/games/{page.url.rpartition('/')[2]}/resign"))
    page.get_by_role("link", name="Back to the arena").click()
    expect(page.locator(".arena-games li").first).to_contain_text("Does not count")
    expect(page.locator("#my-place .trophy")).to_have_text("1")


@pytest.mark.slow
def test_in_a_crowd_the_page_of_a_finished_game_is_not_fetched_again(stack, visit, ada, bob):
    arena = Cup(stack, "arena", duration=600, rest=600)
    for account in (ada, bob):
        arena.enter(account)
    (pairing,) = arena.start().running()
    with ExitStack() as crowd, requests.Session() as session:
        session.trust_env = False
        for _ in range(CROWD):
            address = f"{stack.url}/live?follow=arena-end/{arena.id}:"
            crowd.enter_context(session.get(address, stream=True, timeout=60))
        player, fetched = visit(ada, **PHONE), []
        page = player.open(f"/games/{pairing['game']}")
        page.on("request", lambda request: fetched.append(request.url))
        expect(page.locator("#presence")).to_be_hidden()
        arena.finish(pairing, winner=ada)
        expect(page.locator("#ratings li")).to_have_count(2)
        expect(page.locator("#presence")).to_contain_text("Waiting for an opponent")
        expect(page.get_by_role("button", name="Pause", exact=True)).to_be_in_viewport()
        assert page.url not in fetched

        # Though the crowd's pages lag in pauses, one's own shows at once, and so does a director's.
        player.press("Pause")
        expect(page.locator("#presence")).to_contain_text("You are paused", timeout=2500)
        ok(arena.direct("pause"))
        assert "holding back new games" in stack.page(arena.path).text


@pytest.mark.slow
def test_a_director_enters_a_house_bot_for_someone_who_is_alone(stack, visit, ada):
    arena = Cup(stack, "arena", duration=600, bot_wait=1).start()
    arena.enter(ada)
    director = visit(arena.director)
    director.open(f"{arena.path}/direct").get_by_text("House bots to fill in").click()
    director.press("Enter Novice")
    expect(director.page.get_by_role("button", name="Enter Novice")).to_be_disabled()
    (game,) = eventually(lambda: ada.read("/games", tournament=arena.id)["items"])
    assert {game["black"], game["white"]} == {ada.name, "bot-novice"}
    ok(arena.direct("cancel", reason="Enough"))


@pytest.mark.slow
def test_whoever_misses_a_first_move_is_never_told_to_wait(stack, visit, ada, bob):
    arena = Cup(stack, "arena", duration=600, first_move_within=60)
    for account in (ada, bob):
        arena.enter(account)
    (pairing,) = arena.start().running()
    player = visit(arena.player(pairing["black"]), **PHONE)
    page = player.open(f"/games/{pairing['game']}")
    stack.skip(hours=0.02)
    assert "You are paused" in page.locator("#presence").inner_text()
    ok(arena.direct("cancel", reason="Enough"))
