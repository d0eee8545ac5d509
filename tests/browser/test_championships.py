import re

import pytest
from playwright.sync_api import expect

from tests.support.accessibility import equip, open_every_fold, serious_findings
from tests.support.stages import Championship


def test_two_sections_and_their_playoff_from_the_form_to_the_final_ranking(visit, stack):
    event = Championship(stack, 4)
    a, b, c, d = event.names
    director, player = visit(event.director), visit(event.players[0])
    page = director.open("/tournaments/new")
    page.locator("[name=name]").fill("<b>Open")
    page.get_by_role("radio", name="Championship").check()
    page.locator("[name=_sections]").select_option("Two")
    page.get_by_label("Section 1 is called").fill("<i>Masters")
    page.get_by_label("One playoff for all sections").check()
    page.locator("[name='playoff.top']").select_option("The top 2")
    director.press("Create the tournament")
    page.wait_for_url(re.compile("/direct$"))
    id = page.url.split("/")[-2]
    (playoff,) = event.read(id)["playoffs"]

    event.seed(id, [2000, 1900, 1800, 1700])
    upper = page.locator("#split section").first
    expect(upper).to_contain_text(b)
    for name, section in ((c, "<i>Masters"), (b, "Section B")):
        page.locator("#split [name=player]").select_option(name)
        page.locator("#split [name=section]").select_option(label=section)
        director.press("Move the player")
        expect(page.locator("#split tr", has_text=name)).to_contain_text("moved here")
    player.open(f"/tournaments/{id}")
    director.confirm("Start the tournament")
    player.page.wait_for_url(re.compile("/games/"))

    director.open(f"/tournaments/{playoff}")
    sections = event.sections(id)
    event.play_out(sections[0])
    event.overturn(sections[0], c, a)
    expect(page.locator("#tab").locator("tbody .player")).to_have_text([c, b, a, d])
    event.play_out(sections[1])
    (semi_final,) = (p["game"] for p in event.running(playoff) if a in (p["black"], p["white"]))
    player.page.wait_for_url(f"**/games/{semi_final}")
    expect(page.locator(".third-place")).to_contain_text("To be decided")

    page.get_by_role("link", name="Whole championship").click()
    event.play_out(playoff)
    expect(page.get_by_role("heading", name="Final ranking")).to_be_visible()
    expect(page.locator(".sections").locator("tbody .player")).to_have_text([a, c, b, d])
    director.open(f"/players/{b}").get_by_role("link", name="<b>Open").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("<b>Open")


@pytest.mark.slow
def test_a_director_adds_a_playoff_of_two_groups_and_a_player_declines(visit, stack):
    event = Championship(stack, 4)
    a, b, c, d = event.names
    first = event.create("round-robin", event.players[:2], name="North")
    second = event.create("round-robin", event.players[2:], name="South")
    director, player = equip(visit(event.director)), visit(event.players[1])
    page = director.open(f"/tournaments/{first}/direct")
    open_every_fold(page)
    page.locator("#playoff [name=top]").fill("2")
    page.locator("#playoff [name=start_by_hand]").check()
    director.press("Add the playoff")
    page.get_by_role("link", name="Direct North, playoff").click()
    page.get_by_text("Where its players come from").click()
    page.locator("[name='qualifiers.1.tournament']").select_option(label="South")
    page.locator("[name='qualifiers.1.top']").fill("2")
    director.press("Save the sources")
    expect(page.locator("#stages")).to_contain_text("South")
    for group in (first, second):
        event.run(group)
    expect(page.locator("#progress .player")).to_have_text([a, c, b, d])

    (playoff,) = event.read(first)["playoffs"]
    player.open(f"/tournaments/{playoff}")
    player.confirm("Decline my place")
    expect(page.locator("#progress .player")).to_have_text([a, c, d])
    player.press("Play after all")
    expect(page.locator("#progress .player")).to_have_text([a, c, b, d])
    assert serious_findings(page) == []
    director.confirm("Start the playoff")
    player.page.wait_for_url(re.compile("/games/"))
    event.play_out(playoff)

    entry_list = event.create("swiss", event.players)
    open_every_fold(director.open(f"/tournaments/{entry_list}/direct"))
    page.get_by_label("Section 1 is called").fill("Upper")
    page.get_by_label("Section 2 is called").fill("Lower")
    director.press("Save the sections")
    expect(page.locator("#split section").last).to_contain_text(d)
    pages = (first, playoff, entry_list, f"{entry_list}/direct")
    for path in (*(f"/tournaments/{each}" for each in pages), f"/championships/{second}"):
        assert serious_findings(director.open(path)) == [], path
