import re
import secrets

import pytest
import segno
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.accessibility import serious_findings
from tests.support.client import PASSWORD, ok
from tests.support.organiser import Cup
from tests.support.visitor import PHONE

# A date on which minus the time since 1970, cut to setTimeout's 32 bits, is a wait of twelve days.
ON_AN_AWKWARD_DATE = """{
  const now = Date.now, ahead = 3 * 2 ** 30 - now() % 2 ** 32;
  Date.now = () => now() + ahead;
}"""


def fits_and_is_accessible(page):
    page.evaluate(Axe().axe_script)
    assert serious_findings(page) == []
    assert not page.evaluate("document.documentElement.scrollWidth > innerWidth")


@pytest.mark.slow
def test_a_club_night_by_keyboard_phone_and_projector(visit, stack):
    cup, tag = (
        Cup(stack, "swiss", rounds=2, over_the_board=True, round_length=2400),
        secrets.token_hex(3),
    )
    black, white = cup.enter(), cup.anyone.sign_up()
    listed = [f"Ana {tag}", f"Ben {tag}", white.name, f"Cara {tag}", f"Dev {tag}"]
    ok(cup.director.request("POST", f"{cup.path}/roster", data="\n".join(["name", *listed])))
    ok(cup.director.request("POST", f"{cup.path}/roster", data=f"name\nEve {tag}"))
    for round in (1, 2):
        ok(cup.direct("skip", player=f"Eve {tag}", round=round))
    one, two, three = cup.start().running()
    assert (one["black"], one["white"]) == (black.name, white.name)
    wall = visit().open(f"{cup.path}/projector")
    expect(wall.get_by_role("timer")).to_have_text(re.compile(r"\d\d:\d\d left"))
    names = wall.get_by_role("region", name="Pairings by name").locator("td:first-child")
    expect(names).to_have_text(sorted([black.name, *listed, f"Eve {tag}"]))
    expect(wall.get_by_role("row", name=f"Eve {tag} Sits out")).to_be_visible()
    fits_and_is_accessible(wall)
    wall.evaluate("const now = Date.now; Date.now = () => now() + 3_000_000; 0")
    expect(wall.get_by_role("timer")).to_contain_text("over")
    for button in ("Start the time afresh", "Start it now"):
        wall.get_by_role("button", name=button).click()
    expect(wall.get_by_role("timer")).to_contain_text("left")

    director = visit(cup.director)
    director.context.add_init_script(ON_AN_AWKWARD_DATE)
    desk = director.open(f"{cup.path}/slips")
    code = desk.locator(".slip a").first
    link = code.get_attribute("href")
    assert link == f"{stack.url}/games/{one['game']}"
    drawn = code.locator("path").last.get_attribute("d")
    assert drawn in segno.make_qr(link, error="m", mask=2).svg_inline(light="#fff")
    fits_and_is_accessible(desk)
    desk.goto(f"{cup.path}/results")

    loser = visit(**PHONE)
    phone = loser.open(link)
    phone.get_by_role("link", name="Sign in to report the result").click()
    phone.get_by_label("Name").fill(white.name)
    phone.get_by_label("Password").fill(PASSWORD)
    loser.press("Sign in")
    loser.press("I won")
    expect(phone.get_by_text("It stands when your opponent says the same")).to_be_visible()
    ok(black.post(f"{cup.path}/games/{one['game']}/report", winner="black"))
    fits_and_is_accessible(phone)
    expect(phone.get_by_text("The reports disagree")).to_be_visible()
    expect(desk.get_by_text(f"{black.name} calls the director to table 1")).to_be_visible()
    loser.confirm(f"{black.name} won")
    expect(phone.get_by_text("Both players have confirmed it, so it is rated.")).to_be_visible()

    fits_and_is_accessible(desk)
    expect(desk.locator("tr[data-open]")).to_have_count(2)
    desk.route("**/report", lambda route: route.abort(), times=1)
    desk.keyboard.type("3b\n")
    expect(desk.get_by_role("alert")).to_contain_text("Enter this again. Round 1, table 3")
    desk.keyboard.type("9b\n")
    expect(desk.locator("#understood")).to_have_text("This round has no table 9.")
    desk.get_by_label("Table and winner").clear()
    desk.keyboard.type("3b\n3w\nbf\n")
    expect(wall.get_by_text("Round 2 of 2")).to_be_visible()
    expect(phone.get_by_role("link", name=re.compile("My next game: table"))).to_be_visible()
    results = {p["game"]: (p["winner"], p["reason"]) for p in cup.now()["rounds"][0]["pairings"]}
    assert results[two["game"]] == ("black", "forfeit")
    assert results[three["game"]] == ("white", "reported")
    expect(desk.get_by_role("alert")).to_have_count(0)

    # A late slip of round 1 must not become a result of round 2 unasked.
    expect(desk.get_by_text("Results of round 2")).to_be_visible()
    desk.keyboard.type("1b\n")
    expect(desk.locator("#understood")).to_contain_text(re.compile("Round 1 is over.*Enter again"))
    assert len(cup.running()) == 3
    desk.keyboard.type("\n2b\n")
    expect(desk.locator("tr[data-open]")).to_have_count(1)

    for name, said in ((f"Doyle, Pat {tag}", "with a new account"), (listed[0], "entered before")):
        desk.get_by_label("Someone has just walked in").fill(name)
        desk.keyboard.press("Enter")
        expect(desk.locator("#toast")).to_contain_text(said)
    expect(wall.get_by_text(f"Doyle, Pat {tag}")).to_be_visible()
    ok(cup.direct("cancel", reason="Closing time"))


def test_a_tournament_is_made_for_real_boards_and_a_game_is_moved_to_one(visit, stack):
    cup = Cup(stack, "swiss", 2).start()
    (pairing,) = cup.running()
    player = visit(cup.player(pairing["black"])).open(f"/games/{pairing['game']}")
    director = visit(cup.director)
    page = director.open(f"{cup.path}/direct/{pairing['game']}")
    page.get_by_label("Table, if it has a number").fill("4")
    director.confirm("Move the game")
    expect(player.get_by_role("heading", name="Table 4")).to_be_visible()
    ok(cup.direct("cancel", reason="Closing time"))

    director.open("/tournaments/new").get_by_label("Name").first.fill("Club night")
    # What was chosen for online play must not stand in the way once it is hidden.
    page.get_by_text("Rules, rating and house bots").click()
    page.get_by_label("Novice").check()
    page.locator("[name=clock]").select_option("{}")
    page.get_by_label("Time for each player", exact=True).clear()
    page.get_by_label("Played").first.select_option("true")
    expect(page.locator("[name=clock]")).to_be_hidden()
    director.press("Create the tournament")
    expect(page.get_by_role("link", name="Enter results")).to_be_visible()


@pytest.mark.slow
def test_past_results_are_matched_and_imported(visit, api, ada):
    tag = secrets.token_hex(4)
    zoe, organiser = api.sign_up(f"Zoë M{tag}"), visit(ada, **PHONE)
    page = organiser.open("/tournaments/import")

    def choose(data):
        file = {"name": "old.csv", "mimeType": "text/csv", "buffer": data.encode()}
        page.get_by_label("File of results").set_input_files(file)

    page.get_by_label("Rules").select_option("modern")
    expect(page.locator("[name=size] option")).to_have_text(["7", "10", "13"])
    choose("x" * (2**21 + 1))
    expect(page.get_by_role("alert")).to_have_text("old.csv is larger than the limit of 2 MiB.")
    choose(f"date,winner,loser\n03/04/2019,Zoe M{tag},<img src=x> {tag}\n")
    expect(page.get_by_role("alert")).to_contain_text("(mdy): choose the “Order of dates”")
    page.get_by_label("Order of dates").select_option("dmy")
    organiser.press(f"Is it {zoe.name}?")
    expect(page.get_by_text("Has an account")).to_be_visible()
    for name, then in ((zoe.name, "two of its players would have"), ("", "Has an account")):
        page.get_by_label("Account of <img").fill(name)
        page.keyboard.press("Enter")
        expect(page.get_by_text(then)).to_be_visible()
    fits_and_is_accessible(page)
    page.get_by_label("Name", exact=True).fill("Spring")
    organiser.press("Import the tournament")
    expect(page.get_by_text("Played elsewhere")).to_contain_text(f"2019. Imported by {ada.name}")
    expect(page.get_by_role("heading", level=1)).to_have_text("Spring")
    expect(page.get_by_role("row").nth(1)).to_contain_text(zoe.name)
    for tab in ("pairings", "log", "direct"):
        assert "Played elsewhere" in page.request.get(f"{page.url}/{tab}").text()
    page.get_by_role("link", name="Cross table", exact=True).click()
    page.locator("a.score").first.click()
    expect(page.get_by_text("This game has no moves")).to_be_visible()
