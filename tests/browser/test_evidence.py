import pytest
from playwright.sync_api import expect

from tests.support.accessibility import equip, serious_findings
from tests.support.cheats import play_series
from tests.support.moderators import new_moderator
from tests.support.organiser import Cup


@pytest.mark.slow
def test_a_director_and_a_moderator_find_the_evidence(visit, stack, api, ada):
    cheat = api.sign_up(f"<img src=x> {ada.name}")
    cup = Cup(stack, "round-robin")
    cup.enter(cheat), cup.enter(ada)
    cup.start().finish_round()
    games = play_series(cheat, ada)

    page = visit(cup.director).open(f"{cup.path}/direct")
    page.get_by_text("Evidence of help").click()
    page.locator("#evidence").get_by_role("link", name=cheat.name).click()
    expect(page.get_by_text("1 move in 1 finished game")).to_be_visible()
    assert visit(ada).page.goto(page.url).status == 403

    moderator = equip(visit(new_moderator(stack), viewport={"width": 320, "height": 568}))
    page = moderator.open(f"/moderation/games/{games[0]['id']}")
    expect(page.locator("main a[href$='/fair-play']")).to_have_text([cheat.name, ada.name])
    page = moderator.open(f"/moderation/players/{cheat.name}")
    page.get_by_role("link", name="Evidence of help").click()
    expect(page.get_by_role("heading", name="Concern: strong")).to_be_visible()
    expect(page.get_by_text("calibrated on simulations, and not on people")).to_be_visible()
    expect(page.locator("tr", has_text="Rare words").locator(".warm")).to_have_text("higher")
    expect(page.locator("tr", has_text="Loss").locator(".warm", has_text="higher")).to_have_count(0)
    expect(page.locator(".weighty .board")).to_have_count(6)
    assert serious_findings(page) == []
    assert not page.evaluate("document.documentElement.scrollWidth > innerWidth")
    assert not page.locator("img[src=x]").count()
    page.locator(".weighty a").first.click()
    expect(page.locator("#moves li").first).to_be_visible()
