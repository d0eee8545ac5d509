import re

from playwright.sync_api import expect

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
