"""An organiser makes a series, and a player on a phone sees it change."""

from playwright.sync_api import expect

from tests.support.series import create_cup, overturn, play_cup
from tests.support.visitor import PHONE


def test_a_series_is_made_followed_live_and_finished(stack, visit, api, ada, bob):
    director = api.sign_up()
    spring = play_cup(stack, director, create_cup(director, name="Spring"), [ada, bob])
    summer = play_cup(stack, director, create_cup(director, name="Summer"), [bob, ada])
    organiser, player = visit(director), visit(ada, **PHONE)

    page = organiser.open("/series/new")
    page.locator("[name=name]").fill("Grand Prix")
    page.locator("[name=points]").fill("10, 6 3")
    page.get_by_label("Results that count").fill("1")
    page.get_by_text("Choose among your tournaments").click()
    page.get_by_label("Spring").check()
    organiser.press("Create the series")
    page.wait_for_url("**/direct")

    player.open(f"/tournaments/{spring}").get_by_role("link", name="Grand Prix").click()
    mine = player.page.locator("#my-place")
    expect(mine.locator("b")).to_have_text("10")
    page.get_by_label("A tournament's address").fill(f"{stack.url}/tournaments/{summer}")
    organiser.press("Add")
    expect(mine.locator("s")).to_have_text("(6)")
    overturn(director, spring, bob, ada)
    expect(mine.locator("b")).to_have_text("6")

    page.get_by_text("Finish or cancel").click()
    organiser.confirm("Finish the series")
    expect(mine.locator(".trophy")).to_have_text("2")
    assert player.page.evaluate("document.documentElement.scrollWidth") <= 375
