import secrets

from playwright.sync_api import expect

from tests.support.accessibility import equip, serious_findings
from tests.support.exhibition import Exhibition
from tests.support.visitor import DESKTOP

SMALLEST_PHONE = {"width": 320, "height": 568}
STICKING_OUT = """[...document.querySelectorAll("body *:not(.sheet *, .bracket *, .tabs *, svg *)")]
  .filter((each) => each.getBoundingClientRect().right > innerWidth + 0.5)
  .slice(0, 5).map((each) => `${each.localName}.${each.className}`)"""

# Between them they use every colour.
ALSO_IN_THE_DARK = ("welcome", "atari", "review", "standings", "league", "new-game")


def test_every_page_is_accessible_fits_a_phone_and_keeps_names_as_text(visit, stack):
    exhibition = Exhibition(stack, suffix=f" <img src=x>&\"' {secrets.token_hex(2)}")
    visitors, findings = {False: equip(visit()), True: equip(visit(exhibition.host))}, {}
    for name, (path, signed_in) in exhibition.pages.items():
        page = visitors[signed_in].page
        page.set_viewport_size(DESKTOP["viewport"])
        page.emulate_media(color_scheme="light")
        assert page.goto(path).status == (404 if name == "not-found" else 200), name
        found = serious_findings(page)
        if name in ALSO_IN_THE_DARK:
            page.emulate_media(color_scheme="dark")
            found += serious_findings(page, "color-contrast")
        page.set_viewport_size(SMALLEST_PHONE)
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            found.append(f"wider than a phone: {page.evaluate(STICKING_OUT)}")
        if page.locator("img[src=x]").count():
            found.append("a name became markup")
        if found:
            findings[name] = found
    assert findings == {}

    page = visitors[True].open(exhibition.pages["pairings"][0])
    page.emulate_media(media="print")
    expect(page.get_by_role("row")).to_have_count(5)
    expect(page.locator("nav, button, .urgent").locator("visible=true")).to_have_count(0)
