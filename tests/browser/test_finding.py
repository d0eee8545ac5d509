import re

import pytest
from playwright.sync_api import expect

from tests.support.client import ok


def test_a_profile_has_dates_a_graph_that_opens_games_and_a_filter_by_opponent(
    visit, stack, api, ada, bob
):
    rated = bob.move(ada.move(ada.start_game(bob, rated=True, variant="arithmetic")))
    ok(bob.post(f"/games/{rated['id']}/resign"))
    ada.start_game(api.sign_up())
    stack.settle()
    reader = visit()
    page = reader.open("/players?variant=arithmetic")
    page.get_by_label("Name").fill(ada.name[3:])
    reader.press("Find")
    expect(page.get_by_role("row")).to_have_text(
        [re.compile("Rating: Arithmetic"), re.compile("1662")]
    )
    page.get_by_role("link", name=ada.name).click()
    expect(page.locator("#games .game")).to_have_count(2)
    page.get_by_label("Opponent's name").fill(bob.name[3:])
    reader.press("Filter")
    page.locator(".empty").get_by_role("link", name=bob.name).click()
    expect(page.locator("#games .game")).to_have_count(1)
    expect(page.locator("#games .game time, figure time")).to_have_text([re.compile(r"20\d\d")] * 3)
    page.get_by_role("link", name=f"Beat {bob.name}, +162 to 1662").locator("circle").click()
    expect(page).to_have_url(f"/games/{rated['id']}")


def test_the_lobby_counts_down_and_every_page_shows_a_vacation(visit, stack, ada, bob):
    ada.start_game(bob, clock={"initial": 240 * 3600})
    stack.settle()
    player = visit(ada)
    expect(player.open("/").locator("#mine .game")).to_contain_text("9 days left")
    ok(ada.patch("/me/vacation", away=True))
    page = player.open("/rules")
    expect(page.locator("#on-vacation")).to_contain_text("You are on vacation")
    player.press("End it")
    expect(page.locator("#on-vacation")).to_be_hidden()


@pytest.mark.slow
def test_problems_that_a_browser_holds_join_the_account_and_the_daily_one_is_marked(
    visit, api, ada
):
    daily = api.read("/problems/daily")["id"]
    others = [p["id"] for p in api.read("/problems", grade=1)["items"] if p["id"] != daily][:2]
    for held in ([daily, others[0], "gone"], [others[1]]):
        page = visit(ada).open("/rules")
        page.evaluate("ids => localStorage.setItem('wyps/solved', JSON.stringify(ids))", held)
        page.goto("/problems")
        expect(page.locator(f"[data-problem='{others[0]}'] .solved")).to_be_visible()
        page.wait_for_function("() => localStorage.getItem('wyps/solved') === '[]'")
    assert {each["id"] for each in ada.read_all("/me/solved", limit=2)} == {daily, *others}
    expect(visit(ada).open("/").locator("[data-problem] .solved")).to_be_visible()
    expect(visit().open("/").locator("[data-problem] .solved")).to_be_hidden()
