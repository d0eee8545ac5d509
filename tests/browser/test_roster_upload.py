import secrets

from playwright.sync_api import expect

from tests.support.client import PASSWORD, ok
from tests.support.organiser import Cup
from tests.support.stack import ROOT


def choose_file(page, data):
    file = {"name": "club.csv", "mimeType": "text/csv", "buffer": data}
    page.get_by_label("Roster file").set_input_files(file)


def test_a_director_settles_what_is_unclear_in_the_preview(visit, stack):
    cup, tag = Cup(stack, "swiss"), secrets.token_hex(3)
    director = visit(cup.director, viewport={"width": 360, "height": 740})
    page = director.open(f"{cup.path}/direct")
    rows = page.get_by_label("Preview").locator("tbody tr")

    choose_file(page, (ROOT / "tests/services/data/roster-two-sheets.xlsx").read_bytes())
    expect(rows).to_contain_text(["Ann Abel", "Bo Berg"])
    expect(page.get_by_role("note")).to_contain_text("hidden")
    page.get_by_label("Sheet").select_option(index=0)
    expect(rows.first).not_to_contain_text("Ann Abel")

    choose_file(page, f"Tko;Dodatak;Bodovi\nPetrović;{tag};1850\n".encode("windows-1250"))
    expect(page.get_by_role("alert")).to_contain_text("choose the encoding")
    page.get_by_label("Encoding").select_option(label="Central European")
    expect(page.get_by_role("alert")).to_contain_text("choose it as the name column")
    page.get_by_label("Name column").select_option(label="Tko")
    expect(page.get_by_role("note")).to_contain_text("If 'Bodovi' holds them")
    page.get_by_label("Followed by").select_option(label="Dodatak")
    expect(rows).to_contain_text([tag])
    page.get_by_label("Rating column").select_option(label="Bodovi")
    expect(rows).to_have_text([f"2Petrović {tag}1850New account"])
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    director.press("Enter this player")
    expect(page.get_by_label("Claim links")).to_contain_text(f"Petrović {tag}")
    assert cup.now()["entrants"][0]["rating"] == 1850


def test_a_lost_answer_loses_no_claim_link_and_spoils_no_earlier_one(visit, stack, api):
    cup = Cup(stack, "swiss")
    early, late = (f"Member {secrets.token_hex(3)}" for _ in range(2))
    first = cup.director.request("POST", f"{cup.path}/roster", data=f"name\n{early}".encode())
    director = visit(cup.director)
    page = director.open(f"{cup.path}/direct")
    roster = f"name\n{early}\n{late}".encode()
    choose_file(page, roster)

    def lose_the_answer(route):
        route.fetch(post_data=roster)
        route.abort()

    page.route(lambda url: url.rstrip("?").endswith("/roster"), lose_the_answer, times=1)
    director.press("Enter these 2 players")
    expect(page.get_by_role("alert")).to_contain_text("may have been entered")
    assert len(cup.now()["entrants"]) == 2
    director.press("Send it again")
    link = page.get_by_label("Claim links").locator("code").inner_text()
    for name, code in ((late, link.split("#")[1]), (early, ok(first)["claims"][0]["code"])):
        ok(api.post("/claim", code=code, password=PASSWORD))
        assert api.post("/tokens", name=name, password=PASSWORD).ok
