import re

from playwright.sync_api import expect

from tests.support.client import ok
from tests.support.organiser import Cup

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
