import secrets

import pytest
from playwright.sync_api import expect

from tests.support.accessibility import equip, open_every_fold, serious_findings
from tests.support.exhibition import Exhibition

SMALLEST_PHONE = {"width": 320, "height": 568}
STICKING_OUT = """[...document.querySelectorAll("body *:not(.sheet *, .bracket *, .tabs *, svg *)")]
  .filter((each) => each.getBoundingClientRect().right > innerWidth + 0.5)
  .slice(0, 5).map((each) => `${each.localName}.${each.className}`)"""

# Between them they use every colour, and most kinds of control.
TYPICAL = ("welcome", "atari", "standings")


@pytest.fixture(scope="module")
def exhibition(stack):
    return Exhibition(stack, suffix=f" <img src=x>&\"' {secrets.token_hex(2)}")


def test_every_page_fits_a_phone_and_keeps_names_as_text(visit, exhibition):
    visitors = {False: visit(viewport=SMALLEST_PHONE)}
    visitors[True], findings = visit(exhibition.host, viewport=SMALLEST_PHONE), {}
    for name, (path, signed_in) in exhibition.pages.items():
        page = visitors[signed_in].page
        assert page.goto(path).status == (404 if name == "not-found" else 200), name
        open_every_fold(page)
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            findings[name] = f"wider than a phone: {page.evaluate(STICKING_OUT)}"
        if page.locator("img[src=x]").count():
            findings[name] = "a name became markup"
    assert findings == {}


@pytest.mark.parametrize(
    "typical",
    [pytest.param(True, id="typical"), pytest.param(False, id="the rest", marks=pytest.mark.slow)],
)
def test_pages_are_accessible(visit, exhibition, typical):
    visitors, findings = {False: equip(visit()), True: equip(visit(exhibition.host))}, {}
    for name in TYPICAL if typical else exhibition.pages.keys() - TYPICAL:
        path, signed_in = exhibition.pages[name]
        page = visitors[signed_in].open(path)
        page.emulate_media(color_scheme="light")
        found = serious_findings(page)
        if typical:
            page.emulate_media(color_scheme="dark")
            found += serious_findings(page, "color-contrast")
        if found:
            findings[name] = found
    assert findings == {}


def test_printed_pairings_have_no_controls(visit, exhibition):
    page = visit(exhibition.host).open(exhibition.pages["pairings"][0])
    page.emulate_media(media="print")
    expect(page.get_by_role("row")).to_have_count(5)
    expect(page.locator("nav, button, .urgent").locator("visible=true")).to_have_count(0)
